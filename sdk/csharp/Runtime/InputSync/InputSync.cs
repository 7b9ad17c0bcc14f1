using System;
using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>Moves the objects of one kind by their owners' input, on those objects' streams. All that it shows is as of the last Poll.</summary>
    public sealed class InputSync<TBody, TInput> : IDisposable where TBody : struct, ISynced where TInput : struct, ISynced
    {
        // How far an owner's clock can honestly be ahead of this peer's.
        const long MostLead = 2 * Nanos.Second;

        readonly Room room;
        readonly string kind;
        readonly Rulebook<TBody, TInput> rules;
        readonly List<SyncedBody<TBody, TInput>> all = new List<SyncedBody<TBody, TInput>>();
        readonly Dictionary<long, SyncedBody<TBody, TInput>> byId = new Dictionary<long, SyncedBody<TBody, TInput>>();
        readonly InStepQueue calls = new InStepQueue();
        readonly Func<RoomObject, long> shownTime;
        bool disposed;

        /// <summary>Starts to move the room's objects of one kind, and takes over their streams.</summary>
        public InputSync(Room room, string kind, Rules<TBody, TInput> rules)
        {
            this.room = room ?? throw new ArgumentNullException(nameof(room));
            this.kind = kind;
            this.rules = new Rulebook<TBody, TInput>(rules);
            shownTime = thing => Find(thing)?.Time ?? room.FrameTime;
            room.Streamed += Receive;
            room.OwnerChanged += OnOwnerChanged;
            room.SightChanged += OnSightChanged;
            room.Despawned += OnDespawned;
            room.Reset += OnReset;
            room.Polled += OnPolled;
            OnReset(false);
            OnPolled(room);
        }

        long Moment => Math.Min(room.EventMoment, room.FrameTime);

        /// <summary>
        /// Runs the ticks that are due for an object that this peer owns; call it every frame. A key that is pressed and let go
        /// between two ticks is held for one. A body that is NaN or out of its bounds is put back as it was, and this throws.
        /// </summary>
        public void Set(RoomObject thing, TInput input)
        {
            SyncedBody<TBody, TInput> own = Own(thing);
            Publish(own, own.Sender.Set(room.FrameTime, ref own.Body, input));
        }

        /// <summary>Like Set, for an engine that keeps the fixed tick: it runs exactly one. Poll once a frame, before that frame's steps.</summary>
        public void Step(RoomObject thing, TInput input)
        {
            SyncedBody<TBody, TInput> own = Own(thing);
            Publish(own, own.Sender.Step(room.FrameTime, ref own.Body, input));
        }

        /// <summary>Starts or restarts an object that this peer owns. Everybody cuts to the new body.</summary>
        public void Teleport(RoomObject thing, TBody body)
        {
            SetBody(thing, body);
            Own(thing).Sender.Teleport = true;
        }

        /// <summary>Changes the body of an object that this peer owns, as for a knock-back. The others are corrected, and ease after it.</summary>
        public void SetBody(RoomObject thing, TBody body) => Own(thing).Body = body;

        /// <summary>An object's body: for another peer's, as it is shown. It is the default until there is one.</summary>
        public TBody GetBody(RoomObject thing) => (thing.Mine && room.Error == null ? Own(thing) : Find(thing))?.Body ?? default(TBody);

        /// <summary>The pose to draw. There is none at first, or out of sight.</summary>
        public bool TryGet(RoomObject thing, out Pose pose)
        {
            pose = default(Pose);
            return Find(thing)?.Draw(out pose) == true;
        }

        /// <summary>The room time that the object's pose stands for.</summary>
        public TimeSpan Time(RoomObject thing) => Nanos.ToSpan(shownTime(thing));

        /// <summary>Like <see cref="Tracker.InStep"/>.</summary>
        public void InStep(RoomObject thing, Action action) => calls.Add(thing, Moment, action);

        /// <summary>Stops following the room.</summary>
        public void Dispose()
        {
            room.Streamed -= Receive;
            room.OwnerChanged -= OnOwnerChanged;
            room.SightChanged -= OnSightChanged;
            room.Despawned -= OnDespawned;
            room.Reset -= OnReset;
            room.Polled -= OnPolled;
            all.Clear();
            byId.Clear();
            disposed = true;
        }

        SyncedBody<TBody, TInput> Find(RoomObject thing) => thing.Room == room && byId.TryGetValue(thing.Id, out SyncedBody<TBody, TInput> body) ? body : null;

        SyncedBody<TBody, TInput> FindOrAdd(RoomObject thing)
        {
            if (Find(thing) == null) all.Add(byId[thing.Id] = new SyncedBody<TBody, TInput>(rules, thing));
            return Find(thing);
        }

        SyncedBody<TBody, TInput> Own(RoomObject thing)
        {
            if (disposed) throw new ObjectDisposedException("InputSync");
            room.CheckStream(thing, kind);
            SyncedBody<TBody, TInput> body = FindOrAdd(thing);
            if (body.Sender == null) body.TakeOver();
            return body;
        }

        void Publish(SyncedBody<TBody, TInput> own, bool news)
        {
            InputSender<TBody, TInput> sender = own.Sender;
            if (news)
            {
                // The receiver is kept up to date, for when another peer takes the object.
                own.Receiver.Read(sender.Written, sender.Packet.Read());
                own.Receiver.Learn(room.FrameTime, false);
                room.PublishPacket(own.Thing, sender.Packet.Read(), sender.Written, true);
            }
            if (sender.Misfit) throw new TandemException(ErrorCode.BadValue, $"a field of the {typeof(TBody).Name} was NaN or out of its bounds");
        }

        void Receive(RoomObject thing)
        {
            if (thing.Kind != kind || !thing.Sample.Exists) return;
            SyncedBody<TBody, TInput> body = FindOrAdd(thing);
            if (!thing.Mine) body.LetGo();
            if (body.Sender != null || !thing.InSight && !thing.Mine) return;
            try
            {
                body.Receiver.Read(thing.Sample.Written, room.PacketOf(thing));
                if (thing.Sample.Written - thing.Sample.Arrived > MostLead) throw new TandemException(ErrorCode.BadValue, $"the input of object {thing.Id} is dated ahead of the room's clock");
            }
            catch (TandemException refusal)
            {
                room.ReportBadValue(kind, refusal);
                return;
            }
            // The room has put the values in order, even across owners. The first may have waited on the server for any time.
            body.Receiver.Learn(thing.Sample.Arrived, body.Receiver.Player.Marks.Count > 0 && !room.CatchingUp);
        }

        void Load(RoomObject thing)
        {
            if (thing.Kind == kind && thing.Sample.Exists) FindOrAdd(thing).Receiver.JoinedLate = true;
            Receive(thing);
        }

        void OnOwnerChanged(RoomObject thing)
        {
            SyncedBody<TBody, TInput> body = Find(thing);
            if (body != null && !thing.Mine) body.LetGo();
            else if (body?.Sender != null) body.Sender.Owed = true;
            else if (!thing.InSight) Load(thing);
        }

        void OnSightChanged(RoomObject thing)
        {
            if (Find(thing)?.Sender == null) Find(thing)?.Forget();
            Load(thing);
        }

        void OnDespawned(RoomObject thing)
        {
            if (Find(thing) != null) Find(thing).GoneAt = Moment;
        }

        void OnReset(bool crashed)
        {
            calls.Hurry();
            foreach (SyncedBody<TBody, TInput> body in all)
                if (body.Sender != null && body.Thing.Mine) body.Sender.Owed = true;
                else body.Forget();
            all.RemoveAll(body => !body.Thing.Exists && byId.Remove(body.Thing.Id));
            foreach (RoomObject thing in room.Objects) Load(thing);
        }

        void OnPolled(Room _)
        {
            foreach (SyncedBody<TBody, TInput> body in all) body.Follow();
            calls.Run(shownTime);
            for (int i = all.Count - 1; i >= 0; i--)
                if (!all[i].Thing.Exists && all[i].GoneAt <= Math.Max(all[i].Time, 0) && byId.Remove(all[i].Thing.Id)) all.RemoveAt(i);
        }
    }
}
