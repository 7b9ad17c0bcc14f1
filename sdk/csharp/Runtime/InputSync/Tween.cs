using System;

namespace Tandem.Motion
{
    /// <summary>How far a drawn model is from its body, after the body has snapped.</summary>
    struct Slip
    {
        /// <summary>Least is how long it lasts, if that is longer than the usual fade.</summary>
        public long Since, Least;
        Vec3 offset, arc;

        /// <summary>Keeps the model where it is as the body snaps from one pose to another.</summary>
        public void Add(long at, long fade, Pose from, Pose to)
        {
            if (from.Position == to.Position && from.Rotation.Same(to.Rotation)) return;
            Pose drawn = Apply(at, fade, from);
            offset = drawn.Position - to.Position;
            arc = to.Rotation.ArcTo(drawn.Rotation);
            Least = Math.Max(Least - Math.Max(at - Since, 0), 0);
            Since = at;
        }

        public Pose Apply(long at, long fade, Pose pose)
        {
            double left = Correction.Left(Math.Max(at - Since, 0), Math.Max(fade, Least));
            pose.Position += offset * left;
            pose.Rotation = Quat.TurnBy(arc * left) * pose.Rotation;
            return pose;
        }
    }

    /// <summary>Draws a body between the start and the end of a tick.</summary>
    struct Tween
    {
        public const long NoCut = long.MinValue;

        public long Tick, Fade, Start, CutAt;
        public Pose From, To;
        public Slip Slip;

        /// <summary>Set until a frame has shown the last cut.</summary>
        public bool Uncut;
        long cutFrame;

        public Tween(long tick, long fade) : this()
        {
            Tick = tick;
            Fade = fade;
            CutAt = cutFrame = NoCut;
        }

        /// <summary>Replaces the pose at which the tick ends.</summary>
        public void Snap(long at, Pose pose, bool cut)
        {
            pose.Teleport |= To.Teleport || cut;
            Slip.Add(at, Fade, To, pose);
            To = pose;
        }

        /// <summary>Begins a tick where the last one ended.</summary>
        public void Next(long start, Pose end)
        {
            Start = start;
            From = To;
            To = end;
            if (!From.Teleport) return;
            CutAt = start;
            Cut();
        }

        public void Cut()
        {
            Uncut = true;
            Slip = default(Slip);
        }

        /// <summary>The body's own pose at a time in the tick.</summary>
        public Pose Body(long at)
        {
            Pose pose = From;
            if (To.Teleport) return pose;
            double share = Math.Min(Math.Max((double)(at - Start) / Tick, 0), 1);
            pose.Position = From.Position.Lerp(To.Position, share);
            pose.Velocity = From.Velocity.IsZero && To.Velocity.IsZero ? (To.Position - From.Position) / Nanos.Seconds(Tick) : From.Velocity.Lerp(To.Velocity, share);
            if (!From.Rotation.Same(To.Rotation)) pose.Rotation = From.Rotation.Slerp(To.Rotation, share);
            if (From.Animation.Id == To.Animation.Id && (To.Animation.Time < From.Animation.Time) == (From.Animation.Speed < 0)) pose.Animation = From.Animation.Towards(To.Animation, share);
            pose.Numbers = From.Numbers.Lerp(To.Numbers, share);
            return pose;
        }

        /// <summary>What the frame at now draws for a time in the tick.</summary>
        public Pose Model(long now, long at)
        {
            Pose pose = Slip.Apply(at, Fade, Body(at));
            if (Uncut) cutFrame = now;
            Uncut = false;
            pose.Teleport = cutFrame == now;
            return pose;
        }
    }
}
