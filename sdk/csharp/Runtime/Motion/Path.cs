using System;
using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>The updates of one object that are still needed, and the way through them.</summary>
    sealed class Path
    {
        // This holds the longest delay at the highest rate.
        const int MostUpdates = 512, MostSetOffPeriods = 4;
        // Between points this close a line is as good as a curve, and never dips through the floor at a bounce.
        const long StraightSpan = 20 * Nanos.Milli;

        readonly List<PoseUpdate> updates = new List<PoseUpdate>();
        readonly Stack<PoseUpdate> spare = new Stack<PoseUpdate>();

        public PoseUpdate Newest => updates.Count > 0 ? updates[updates.Count - 1] : null;

        public void Clear() => updates.Clear();

        /// <summary>Appends a copy of a later update, and drops those that the time being shown has passed.</summary>
        public void Add(PoseUpdate u, long shown, long period)
        {
            for (; updates.Count > MostUpdates - 2 || updates.Count > 1 && updates[1].At <= shown; updates.RemoveAt(0)) spare.Push(updates[0]);
            long setOff = Newest?.Resting == true ? SetOff(u, Newest, period) : long.MinValue;
            if (Newest?.At < setOff)
            {
                PoseUpdate rest = Append(Newest);
                rest.Animation = rest.Animation.After(setOff - rest.At);
                rest.At = setOff;
                rest.Points = rest.CueCount = 0;
            }
            Append(u);
        }

        public Movement At(long at, Tuning tuning)
        {
            Around(at, out PoseUpdate before, out PoseUpdate after);
            if (before != null && (after == null || !after.Continues(before) && at < after.PointTime(after.Points))) return before.Reckon(at, tuning);
            if (before != null && !after.Continues(before)) before = null;
            var m = new Movement { From = after, Rotation = after.Rotation };
            if (before != null && !before.Rotation.Same(after.Rotation)) m.Rotation = before.Rotation.Slerp(after.Rotation, Share(at, before.At, after.At));

            int back = 0;
            while (back < after.Points && after.PointTime(back + 1) > at) back++;
            long endAt = after.PointTime(back);
            Vec3 end = m.Position = after.Point(back), endVelocity = after.VelocityAt(back);
            bool fromTrail = back < after.Points && (before == null || after.PointTime(back + 1) > before.At);
            if (!fromTrail && before == null)
            {
                if (at == endAt) m.Velocity = endVelocity;
                return m;
            }
            long startAt = fromTrail ? after.PointTime(back + 1) : before.At;
            Vec3 start = fromTrail ? after.Point(back + 1) : before.Position, chord = end - start;
            double span = Nanos.Seconds(endAt - startAt), t = Share(at, startAt, endAt);
            if (endAt - startAt <= StraightSpan)
            {
                m.Position = start + chord * t;
                m.Velocity = endAt - startAt < StraightSpan / 4 ? endVelocity : chord / span; // rounding would swamp it over a sliver
                return m;
            }
            Vec3 leaving = Tangent((fromTrail ? after.VelocityAt(back + 1) : before.Velocity) * span, chord), arriving = Tangent(endVelocity * span, chord);
            m.Position = start + chord * (t * t * (3 - 2 * t)) + leaving * (t * (1 - t) * (1 - t)) + arriving * (t * t * (t - 1));
            m.Velocity = (chord * (6 * t * (1 - t)) + leaving * ((1 - t) * (1 - 3 * t)) + arriving * (t * (3 * t - 2))) / span;
            return m;
        }

        /// <summary>Gives a pose its animation, numbers and data. From is the update that its movement comes from.</summary>
        public void Dress(ref Pose pose, PoseUpdate from, long at)
        {
            Around(at, out PoseUpdate before, out PoseUpdate after);
            bool blends = before != null && after?.Cuts == before.Cuts, steady = blends && before.Animation.Id == after.Animation.Id;
            if (blends && at < after.At) from = before;
            pose.Animation = from.Animation.After(Math.Max(at - from.At, 0));
            pose.Numbers = from.Numbers;
            pose.Data = from.Data;
            for (int i = 0; i < after?.CueCount; i++)
            {
                Cue cue = after.Cues[i];
                if (before != null && cue.At <= before.At - Nanos.Milli) continue;
                steady = false;
                if (cue.At <= at) pose.Animation = cue.Animation.After(at - cue.At);
            }
            if (steady) pose.Animation.Time = before.Animation.Towards(after.Animation, Share(at, before.At, after.At)).Time;
            if (blends) pose.Numbers = before.Numbers.Lerp(after.Numbers, Share(at, before.At, after.At));
        }

        PoseUpdate Append(PoseUpdate u)
        {
            updates.Add((spare.Count > 0 ? spare.Pop() : new PoseUpdate()).CopyFrom(u));
            return Newest;
        }

        void Around(long at, out PoseUpdate before, out PoseUpdate after)
        {
            int i = updates.Count;
            while (i > 0 && updates[i - 1].At >= at) i--;
            before = i > 0 ? updates[i - 1] : null;
            after = i < updates.Count ? updates[i] : null;
        }

        static double Share(long at, long start, long end) => (double)(at - start) / (end - start);

        // One of over three chords overshoots, as that of a runner against a wall would.
        static Vec3 Tangent(Vec3 tangent, Vec3 chord) => tangent.Length > 3 * chord.Length ? tangent * (3 * chord.Length / tangent.Length) : tangent;

        /// <summary>About when an object left its rest, which may be long after it was last heard of.</summary>
        static long SetOff(PoseUpdate u, PoseUpdate rest, long period)
        {
            Vec3 velocity = u.VelocityAt(u.Points);
            double speed = velocity.Length;
            if (speed == 0 || !u.Continues(rest)) return u.PointTime(u.Points) - period;
            // It has come the distance while gaining speed as it does now.
            double gain = u.Points > 0 ? (u.VelocityAt(u.Points - 1).Length - speed) / Nanos.Seconds(u.Step) : u.Acceleration.Dot(velocity) / speed;
            double distance = (u.Point(u.Points) - rest.Position).Length, took = 2 * distance / (speed + Math.Sqrt(Math.Max(speed * speed - 2 * gain * distance, 0)));
            return u.PointTime(u.Points) - Math.Max((long)Math.Min(took * Nanos.Second, MostSetOffPeriods * period), u.Points > 0 ? u.Step : period);
        }
    }
}
