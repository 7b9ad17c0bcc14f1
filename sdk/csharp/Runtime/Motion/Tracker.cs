using System;
using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>Sends and shows the poses of one kind of object, on those objects' streams. It shows them as of the last Poll.</summary>
    public sealed class Tracker : IDisposable
    {
        internal readonly Dictionary<long, Tracked> ById = new Dictionary<long, Tracked>();
        internal readonly Tuning Tuning;
        internal readonly Scene Scene;

        readonly Room room;
        readonly string kind;
        readonly List<Tracked> all = new List<Tracked>();
        readonly InStepQueue calls = new InStepQueue();
        readonly Func<RoomObject, long> shownTime;
        bool disposed;

        /// <summary>Starts to follow the room's objects of one kind. One whose room has ended needs no Dispose.</summary>
        public Tracker(Room room, string kind, MotionOptions options = null)
        {
            this.room = room ?? throw new ArgumentNullException(nameof(room));
            this.kind = kind;
            Tuning = new Tuning(room.Period, options);
            Func<long, Pose?> others = Tuning.Carriers;
            Scene = Scene.Of(room);
            Scene.Trackers.Add(this);
            Tuning.Carriers = id => Scene.CarrierPose(id, this) ?? others?.Invoke(id);
            shownTime = thing => Follow(thing)?.ShownTime ?? room.FrameTime;
            room.Streamed += OnStreamed;
            room.Spawned += OnChanged;
            room.OwnerChanged += OnChanged;
            room.SightChanged += OnChanged;
            room.Reset += OnReset;
            room.Polled += OnPolled;
            foreach (RoomObject thing in room.Objects) Follow(thing);
        }

        /// <summary>Gives the pose of an object that this peer owns. Call it in every frame, moving or not: only news is sent. Set a carrier before its riders.</summary>
        public void Set(RoomObject thing, Pose pose)
        {
            if (disposed) throw new ObjectDisposedException(nameof(Tracker));
            room.CheckStream(thing, kind);
            Follow(thing).Set(pose);
        }

        /// <summary>The pose to draw. For this peer's object that is what was last set. There is none at first, or out of sight.</summary>
        public bool TryGet(RoomObject thing, out Pose pose)
        {
            pose = default(Pose);
            return Follow(thing)?.Show(out pose) == true;
        }

        /// <summary>The room time that the object's pose stands for.</summary>
        public TimeSpan Time(RoomObject thing) => Nanos.ToSpan(shownTime(thing));

        /// <summary>
        /// In a handler of an object's message, property change or despawn, has action called in the Poll in which the drawn
        /// object reaches the moment at which that was sent. A despawned object is drawn until then.
        /// </summary>
        public void InStep(RoomObject thing, Action action)
        {
            // An object that vanished with its owner is drawn to the end of its path.
            long moment = room.EventMoment == 0 && !thing.Exists ? Follow(thing)?.Receiver.Path.Newest?.At ?? 0 : room.EventMoment;
            calls.Add(thing, Math.Min(moment, room.FrameTime), action);
        }

        /// <summary>Stops tracking, and leaves what it has set at rest.</summary>
        public void Dispose()
        {
            all.ForEach(entry => entry.Halt());
            room.Streamed -= OnStreamed;
            room.Spawned -= OnChanged;
            room.OwnerChanged -= OnChanged;
            room.SightChanged -= OnChanged;
            room.Reset -= OnReset;
            room.Polled -= OnPolled;
            Scene.Trackers.Remove(this);
            all.Clear();
            ById.Clear();
            disposed = true;
        }

        // It brings the entry up to date, since a game's handler may hear of a change before the Tracker's.
        Tracked Follow(RoomObject thing)
        {
            if (thing.Room != room || disposed) return null;
            if (!ById.TryGetValue(thing.Id, out Tracked entry))
            {
                if (thing.Kind != kind || !thing.Exists) return null;
                all.Add(ById[thing.Id] = entry = new Tracked(this, thing));
            }
            if (entry.Thing.Exists) entry.Follow();
            return entry;
        }

        void OnChanged(RoomObject thing) => Follow(thing);
        void OnStreamed(RoomObject thing) => Follow(thing)?.Receive(!room.CatchingUp);

        void OnReset(bool crashed)
        {
            calls.Hurry();
            all.ForEach(entry => entry.Reset());
            all.RemoveAll(entry => !entry.Thing.Exists && ById.Remove(entry.Thing.Id));
            foreach (RoomObject thing in room.Objects) Follow(thing);
        }

        void OnPolled(Room _)
        {
            calls.Run(shownTime);
            for (int i = all.Count - 1; i >= 0; i--)
            {
                if (all[i].Thing.Exists) all[i].Tend();
                else if (!calls.WaitsFor(all[i].Thing) && ById.Remove(all[i].Thing.Id)) all.RemoveAt(i);
            }
        }
    }
}
