using Tandem.Motion;
using UnityEngine;
using Pose = Tandem.Motion.Pose;

namespace Tandem.Unity
{
    /// <summary>Sends the owner's position and rotation, and shows them on the other peers.</summary>
    [DefaultExecutionOrder(-999), RequireComponent(typeof(TandemObject)), AddComponentMenu("Tandem/Transform")]
    public sealed class TandemTransform : MonoBehaviour
    {
        /// <summary>As MotionOptions.Predict.</summary>
        [Tooltip("Show where the object should be now, and not where it really was a moment ago.")]
        public bool Predict;

        /// <summary>As MotionOptions.TopSpeed.</summary>
        [Tooltip("The speed beyond which no acceleration is assumed. Zero is none.")]
        public float TopSpeed;

        TandemObject bound;
        TandemAnimator animated;
        bool teleport;

        internal MotionOptions Options => new MotionOptions { Predict = Predict, TopSpeed = TopSpeed };

        /// <summary>Says that the owner has put the object somewhere else in this frame, so that nobody blends across the gap.</summary>
        public void Teleport() => teleport = true;

        void Awake()
        {
            bound = GetComponent<TandemObject>();
            animated = GetComponent<TandemAnimator>();
        }

        void Update()
        {
            if (bound.Mine || bound.Tracker == null || !bound.Tracker.TryGet(bound.RoomObject, out Pose pose)) return;
            transform.SetPositionAndRotation(pose.Position.ToUnity(), pose.Rotation.ToUnity());
            if (animated != null) animated.Show(pose);
        }

        void LateUpdate()
        {
            if (!bound.Mine) return;
            var pose = new Pose { Position = transform.position.ToTandem(), Rotation = transform.rotation.ToTandem(), Teleport = teleport };
            teleport = false;
            if (animated != null) animated.Describe(ref pose);
            bound.Tracker.Set(bound.RoomObject, pose);
        }
    }

    /// <summary>Between Unity's floats and Tandem's doubles.</summary>
    public static class Conversions
    {
        /// <summary>The same numbers, for a Pose.</summary>
        public static Vec3 ToTandem(this Vector3 v) => new Vec3(v.x, v.y, v.z);

        /// <summary>The same numbers, for a Pose.</summary>
        public static Quat ToTandem(this Quaternion q) => new Quat(q.x, q.y, q.z, q.w);

        /// <summary>The same numbers, for a Transform.</summary>
        public static Vector3 ToUnity(this Vec3 v) => new Vector3((float)v.X, (float)v.Y, (float)v.Z);

        /// <summary>The same numbers, for a Transform.</summary>
        public static Quaternion ToUnity(this Quat q) => new Quaternion((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);
    }
}
