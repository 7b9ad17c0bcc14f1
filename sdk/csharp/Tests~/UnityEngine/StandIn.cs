// The least of UnityEngine that the components and the sample use, written from its manual. It is not Unity.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator *(Vector3 a, float k) => new Vector3(a.x * k, a.y * k, a.z * k);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) { this.x = x; this.y = y; this.z = z; this.w = w; }

        public static Quaternion identity => new Quaternion(0, 0, 0, 1);
    }

    // Unity has these two names too, so code that does not say which it means must not compile.
    public struct Pose { }
    public sealed class Animation { }

    public class Object
    {
        public virtual string name { get; set; }

        public static T Instantiate<T>(T original) where T : Component => Instantiate(original, original.transform.position, original.transform.rotation);

        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation) where T : Component
        {
            var clone = new GameObject(original.name + "(Clone)");
            clone.transform.SetPositionAndRotation(position, rotation);
            foreach (Component part in original.gameObject.Components)
            {
                Component copy = clone.Attach(part.GetType());
                foreach (FieldInfo field in part.GetType().GetFields()) field.SetValue(copy, field.GetValue(part));
            }
            foreach (Component part in clone.Components) part.Call("Awake");
            return clone.GetComponent<T>();
        }

        public static void DontDestroyOnLoad(GameObject target) { }

        public static void Destroy(GameObject target)
        {
            GameObject.Scene.Remove(target);
            foreach (Component part in target.Components) part.Call("OnDestroy");
        }
    }

    public sealed class GameObject : Object
    {
        public static readonly List<GameObject> Scene = new List<GameObject>();

        internal readonly List<Component> Components = new List<Component>();

        public GameObject(string name)
        {
            this.name = name;
            Scene.Add(this);
        }

        public Transform transform { get; } = new Transform();

        public static void RunFrame()
        {
            foreach (string phase in new[] { "Start", "Update", "LateUpdate" })
                foreach (Component part in Scene.SelectMany(o => o.Components).OrderBy(c => c.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0).ToList())
                {
                    if (phase != "Start" || !part.Started) part.Call(phase);
                    part.Started |= phase == "Start";
                }
        }

        public T GetComponent<T>() => Components.OfType<T>().FirstOrDefault();
        public T AddComponent<T>() where T : Component => (T)Attach(typeof(T)).Call("Awake");

        internal Component Attach(Type type)
        {
            var part = (Component)Activator.CreateInstance(type);
            part.gameObject = this;
            Components.Add(part);
            return part;
        }
    }

    public class Component : Object
    {
        internal bool Started;

        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public override string name => gameObject.name;

        public T GetComponent<T>() => gameObject.GetComponent<T>();

        internal Component Call(string message)
        {
            GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
            return this;
        }
    }

    public class MonoBehaviour : Component { }

    public sealed class Transform
    {
        public Vector3 position { get; set; }
        public Quaternion rotation { get; set; }

        public void SetPositionAndRotation(Vector3 at, Quaternion turn) { position = at; rotation = turn; }
    }

    public struct AnimatorStateInfo
    {
        public int shortNameHash { get; internal set; }
        public float normalizedTime { get; internal set; }
        public float length => 0;
    }

    public sealed class Animator : Component
    {
        readonly Dictionary<int, float> floats = new Dictionary<int, float>();
        AnimatorStateInfo state;

        public static int StringToHash(string name) => name.GetHashCode();
        public AnimatorStateInfo GetCurrentAnimatorStateInfo(int layer) => state;
        public void Play(int hash, int layer, float time) => state = new AnimatorStateInfo { shortNameHash = hash, normalizedTime = time };
        public float GetFloat(int id) => floats.TryGetValue(id, out float value) ? value : 0;
        public void SetFloat(int id, float value) => floats[id] = value;
    }

    public static class Debug
    {
        public static readonly List<string> Lines = new List<string>();

        public static void Log(object line) => Lines.Add(line.ToString());
        public static void LogWarning(object line) => Log(line);
    }

    public static class Input
    {
        public static bool Jumps;

        public static float GetAxis(string name) => 0;
        public static bool GetButtonDown(string name) => Jumps;
    }

    public static class Time { public static float deltaTime => 1f / 60; }
    public static class Application { public static string version => "1.0"; }

    public sealed class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) { this.order = order; }

        public int order { get; }
    }

    public sealed class AddComponentMenu : Attribute { public AddComponentMenu(string path) { } }
    public sealed class RequireComponent : Attribute { public RequireComponent(Type first, Type second = null) { } }
    public sealed class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public sealed class DisallowMultipleComponent : Attribute { }
}
