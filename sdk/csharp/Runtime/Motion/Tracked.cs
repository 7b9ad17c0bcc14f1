using System;

namespace Tandem.Motion
{
    /// <summary>What a Tracker keeps of one object, which passes between its sender and its receiver as it changes hands.</summary>
    sealed class Tracked
    {
        // A clock that is further ahead than this is wrong, and its poses count from their arrival.
        const long MostAhead = 250 * Nanos.Milli;
        // An object that is not set for this long, and for three of its usual intervals, has stopped.
        const long IdleAfter = 100 * Nanos.Milli;
        // With a fixed tick, each pose closes this share of the gap to room time.
        const double TickPull = 0.01;

        public readonly RoomObject Thing;
        public readonly Receiver Receiver;

        readonly Tracker tracker;
        readonly Tuning tuning;
        // The stream's value, while the object is this peer's and has not been set.
        readonly PoseUpdate inherited = new PoseUpdate();
        long owner = -1, lastWritten = -1, lastSequence = -1;
        bool mine, hidden, hasInherited;
        // The sender is there once this peer has given a pose, as the present owner.
        Sender sender;
        Pose own;
        long touched, interval;
        int idlePolls;

        public Tracked(Tracker tracker, RoomObject thing)
        {
            this.tracker = tracker;
            Thing = thing;
            Receiver = new Receiver(tuning = tracker.Tuning);
        }

        public long ShownTime => mine || hidden || Receiver.Path.Newest == null ? Now : Receiver.Advance(Now);

        long Now => Thing.Room.FrameTime;
        long Carrier => sender?.Latest.Carrier ?? (mine ? 0 : Receiver.Path.Newest?.Carrier ?? 0);

        /// <summary>Catches up with a change of owner or of sight.</summary>
        public void Follow()
        {
            if (Thing.WriterId == owner && hidden != Thing.InSight) return;
            bool wasMine = mine, wasHidden = hidden, wasSet = sender != null;
            owner = Thing.WriterId;
            hidden = !Thing.InSight;
            mine = Thing.Mine;
            if (mine && wasMine) return;
            sender = null;
            Receiver.Gauge = tracker.Scene.GaugeOf(owner);
            if (wasMine || wasHidden) Receiver.Restart();
            touched = Now;
            interval = IdleAfter;
            idlePolls = 0;
            hasInherited = mine && Inherit();
            Receive(false); // a value that comes with the change has been under way for an unknown time
            if (wasSet) Receiver.TakeOver(own, Now);
        }

        public void Reset()
        {
            if (mine && Thing.Mine)
            {
                if (sender != null) sender.HasSent = false; // it may have been another's in the meantime
                return;
            }
            owner = -1;
            mine = false;
            sender = null;
            Receiver.Restart();
        }

        public void Receive(bool prompt)
        {
            PoseUpdate newest = Receiver.Path.Newest;
            long written = Thing.Sample.Written, arrived = Math.Min(Thing.Sample.Arrived, Now);
            if (mine || !Thing.Sample.Exists || newest != null && written == lastWritten && (!prompt || Thing.Sample.Sequence == lastSequence)) return;
            lastWritten = written;
            lastSequence = Thing.Sample.Sequence;
            if (written > arrived + MostAhead) written = arrived;
            // The room has put the values in order, whatever their owners' clocks say.
            if (newest != null) written = Math.Max(written, newest.At + Nanos.Micro);
            try { Receiver.Receive(arrived, written, Thing.Room.PacketOf(Thing), prompt && arrived - written < Tuning.MostDelay); }
            catch (TandemException damaged) { Thing.Room.ReportBadValue(Thing.Kind, damaged); }
        }

        public bool Show(out Pose pose)
        {
            pose = own;
            if (!mine) return !hidden && Receiver.Show(Now, out pose);
            pose.Teleport &= touched == Now;
            return sender != null || ShowInherited(out pose);
        }

        public void Set(Pose pose)
        {
            pose.Check(tuning.Precision);
            if (pose.Carrier == Thing.Id) throw new TandemException(ErrorCode.BadRequest, $"object {Thing.Id} cannot be its own carrier");
            var mount = default(Mount);
            bool known = mount.Find(pose.Carrier, tuning);
            if (!known && tracker.Scene.Find(pose.Carrier, tracker) == null && Thing.Room.ObjectRoster[pose.Carrier] != null)
                throw new TandemException(ErrorCode.NotFound, $"the carrier, object {pose.Carrier}, has no pose here; track its kind, or give MotionOptions.Carriers");
            long at = sender == null ? Now : TimeAfter(sender.Latest.At);
            if (sender == null) (sender = new Sender(tuning)).Latest.Cuts = hasInherited ? inherited.Cuts : 0;
            else if (Now > touched) interval = Math.Min(Math.Max(Now - touched, tuning.Tick), Nanos.Second);
            bool teleported = touched == Now && own.Teleport; // in an earlier step of this frame
            own = pose;
            own.Teleport |= teleported;
            own.Rotation = pose.Rotation.Unit;
            touched = Now;
            idlePolls = 0;
            // On a carrier that has vanished or is out of sight, the pose travels in the world.
            if (!known || ClosesARing(pose.Carrier)) pose.Carrier = 0;
            if (sender.Set(at, pose)) Thing.Room.PublishPacket(Thing, sender.Packet.Read(), at, false);
        }

        /// <summary>Tells the others when the game has stopped setting a moving object, or never began, since each would carry it on to a place of its own.</summary>
        public void Tend()
        {
            if (!mine || Thing.Room.Error != null || (idlePolls = Math.Min(idlePolls + 1, 2)) < 2 || Now - touched <= (sender == null ? IdleAfter : Math.Max(IdleAfter, 3 * interval))) return;
            if (sender != null)
            {
                Halt();
                RideOn();
            }
            else if (hasInherited && Thing.Sample.Written == inherited.At && !(inherited.Resting && inherited.Carrier == 0) && ShowInherited(out Pose pose))
            {
                pose.Velocity = default(Vec3);
                if (pose.IsSound(tuning.Precision) && pose.Carrier != Thing.Id) Set(pose);
            }
        }

        public void Halt()
        {
            long at = Math.Max(Now, (sender?.Latest.At ?? touched) + Nanos.Milli);
            if (Thing.Mine && Thing.Room.Error == null && sender?.Halt(at) == true) Thing.Room.PublishPacket(Thing, sender.Packet.Read(), at, false);
        }

        // A frame may have several fixed steps or none, so the frame's time would make an even movement uneven.
        long TimeAfter(long last)
        {
            long gap = Now - last - tuning.Tick;
            bool ticking = tuning.Tick > 0 && gap < IdleAfter + tuning.Tick;
            return Math.Max(ticking ? Math.Min(last + tuning.Tick + (long)(gap * TickPull), Now + MostAhead / 2) : Now, last);
        }

        bool Inherit()
        {
            inherited.At = Thing.Sample.Written;
            try { if (Thing.Sample.Exists) inherited.Unpack(Thing.Room.PacketOf(Thing), null); }
            catch (TandemException) { return false; } // the receiver has told of it
            return Thing.Sample.Exists;
        }

        // Where the others are reckoning ahead of the last update, so does the new owner, or they would see the object go back.
        bool ShowInherited(out Pose pose)
        {
            PoseUpdate u = inherited;
            var mount = default(Mount);
            pose = default(Pose);
            if (!hasInherited || !mount.Find(u.Carrier, tuning)) return false;
            u.Overdue = tuning.Period + Math.Max(touched - u.At, 0);
            bool reckons = (tuning.Predict || tuning.Tolerance > 0) && touched - u.At < tuning.Period + tuning.Limit / 2 + MostAhead;
            Movement m = mount.ToWorld(u.Reckon(reckons ? Math.Max(Now, u.At) : u.At, tuning));
            pose = new Pose
            {
                Position = m.Position, Rotation = m.Rotation, Velocity = m.Velocity, Carrier = u.Carrier,
                Animation = u.Animation.After(Math.Max(Now - u.At, 0)), Numbers = u.Numbers, Data = u.Data,
            };
            return true;
        }

        // A rider that is no longer set moves with its carrier, as it does for the others. If that is despawned, it is left in the world.
        void RideOn()
        {
            PoseUpdate u = sender.Latest;
            var mount = default(Mount);
            if (u.Carrier == 0) return;
            if (mount.Find(u.Carrier, tuning))
            {
                Movement m = mount.ToWorld(new Movement { Position = u.Position, Rotation = u.Rotation });
                own.Position = m.Position;
                own.Rotation = m.Rotation;
                own.Velocity = m.Velocity;
            }
            else if (Thing.Room.ObjectRoster[u.Carrier] == null && own.IsSound(tuning.Precision))
                Set(new Pose { Position = own.Position, Rotation = own.Rotation, Animation = u.Animation.After(Now - u.At), Numbers = own.Numbers, Data = own.Data });
        }

        // Where owners have made a ring at one moment, its oldest object gets off.
        bool ClosesARing(long id)
        {
            bool boarding = sender.Latest.Carrier != id, oldest = true;
            for (int depth = 0; depth <= Scene.MostDepth; depth++)
            {
                if (id == Thing.Id) return boarding || oldest;
                Tracked under = tracker.Scene.Find(id, tracker);
                if (under == null) return false;
                oldest &= id > Thing.Id;
                id = under.Carrier;
            }
            return true;
        }
    }
}
