using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Motion;
using UnityEngine;
using Pose = Tandem.Motion.Pose;

namespace Tandem.Unity
{
    /// <summary>Keeps an instance of a prefab for each object of the room whose kind is that prefab's name.</summary>
    [RequireComponent(typeof(TandemConnection)), AddComponentMenu("Tandem/Spawner")]
    public sealed class TandemSpawner : MonoBehaviour
    {
        /// <summary>Each stands for the objects whose kind is its name.</summary>
        public List<TandemObject> Prefabs = new List<TandemObject>();

        readonly Dictionary<RoomObject, TandemObject> instances = new Dictionary<RoomObject, TandemObject>();
        readonly Dictionary<string, Tracker> trackers = new Dictionary<string, Tracker>();
        Room room;

        /// <summary>Spawns an object of a prefab's kind on every peer. The result is this peer's instance, or null if there is none.</summary>
        public async Task<TandemObject> Spawn(string kind, Vector3 position, Quaternion rotation, SpawnOptions options = null)
        {
            Room into = GetComponent<TandemConnection>().Room ?? throw new TandemException(ErrorCode.NotInRoom, "join a room before you spawn");
            TandemObject prefab = PrefabOf(kind);
            if (prefab == null) throw new TandemException(ErrorCode.NotFound, $"the spawner has no prefab named \"{kind}\"");
            options = options ?? new SpawnOptions();
            byte[] start = new Sender(1).Set(TimeSpan.Zero, new Pose { Position = position.ToTandem(), Rotation = rotation.ToTandem() });
            options.With.Insert(0, new StreamOf<byte[]>(kind).With(start));
            Task<RoomObject> spawning = into.Spawn(kind, options);
            options.With.RemoveAt(0);
            return Find(await spawning);
        }

        /// <summary>The instance of an object, or null.</summary>
        public TandemObject Find(RoomObject thing) => thing != null && instances.TryGetValue(thing, out TandemObject instance) ? instance : null;

        void Awake() => GetComponent<TandemConnection>().Entered += Follow;

        void Follow(Room entered)
        {
            Clear(room);
            room = entered;
            room.Spawned += Add;
            room.Despawned += thing => InStep(thing, () => Remove(thing));
            room.Received += message =>
            {
                TandemObject instance = Find(message.Object);
                if (instance != null) instance.Deliver(message);
            };
            room.Reset += _ => Rebuild();
            room.Closed += _ => Clear(entered);
            if (!room.CatchingUp) Rebuild();
        }

        TandemObject PrefabOf(string kind) => Prefabs.Find(prefab => prefab != null && prefab.name == kind);

        void Add(RoomObject thing)
        {
            TandemObject prefab = PrefabOf(thing.Kind);
            if (prefab == null || thing.Room != room || instances.ContainsKey(thing)) return;
            TandemTransform moves = prefab.GetComponent<TandemTransform>();
            if (!trackers.TryGetValue(thing.Kind, out Tracker tracker)) trackers[thing.Kind] = tracker = new Tracker(room, thing.Kind, moves != null ? moves.Options : null);
            TandemObject instance = tracker.TryGet(thing, out Pose pose) ? Instantiate(prefab, pose.Position.ToUnity(), pose.Rotation.ToUnity()) : Instantiate(prefab);
            DontDestroyOnLoad(instance.gameObject); // it lasts as long as its object, whatever scene is loaded
            instances[thing] = instance;
            instance.Bind(thing, tracker);
        }

        void InStep(RoomObject thing, Action action)
        {
            if (trackers.TryGetValue(thing.Kind, out Tracker tracker)) tracker.InStep(thing, action);
        }

        void Remove(RoomObject thing)
        {
            TandemObject instance = Find(thing);
            instances.Remove(thing);
            if (instance != null) Destroy(instance.gameObject);
        }

        void Rebuild()
        {
            foreach (RoomObject gone in instances.Keys.Where(thing => !thing.Exists).ToList()) Remove(gone);
            foreach (RoomObject thing in room.Objects) Add(thing);
        }

        void Clear(Room ended)
        {
            if (ended != room) return;
            foreach (RoomObject thing in instances.Keys.ToList()) Remove(thing);
            trackers.Clear();
        }
    }
}
