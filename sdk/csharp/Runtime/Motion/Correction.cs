using System;

namespace Tandem.Motion
{
    /// <summary>How far what is shown is from what is known, when news has moved the second. It fades, so that the first does not jump.</summary>
    struct Correction
    {
        /// <summary>For a difference that no error made: that between two timelines.</summary>
        public const long HandOverFade = 200 * Nanos.Milli;

        // One takes time in proportion to its size, within these parts of the usual time. A flick is the turn that takes the usual time.
        const double Briefest = 0.5, Longest = 3, Flick = 0.15;

        long at, ends;
        Vec3 offset, twist;
        double usual;

        /// <summary>The share that is left. It goes quickly at first, and arrives with no speed.</summary>
        public static double Left(long elapsed, long length) => elapsed >= length ? 0 : Math.Pow(1 - (double)Math.Max(elapsed, 0) / length, 2);

        public void Start(long now, Movement shown, Movement known, long length)
        {
            offset = shown.Position - known.Position;
            twist = known.Rotation.ArcTo(shown.Rotation);
            at = now;
            ends = now + length;
        }

        /// <summary>Start, for the news in an update. It cuts no earlier correction short.</summary>
        public void Follow(long now, Movement shown, Movement known, long usualLength)
        {
            Start(now, shown, known, ends - now);
            usual = usual == 0 ? offset.Length : usual + (offset.Length - usual) / 32;
            double stretch = Math.Max(usual > 0 ? Math.Max(offset.Length / usual, Briefest) : 1, twist.Length / Flick);
            ends = Math.Max(ends, now + (long)(usualLength * Math.Min(stretch, Longest)));
        }

        public void Drop() => ends = at;

        public void Apply(ref Movement m, long now)
        {
            if (now >= ends || ends == at) return;
            double left = Left(now - at, ends - at);
            m.Position += offset * left;
            if (!twist.IsZero) m.Rotation = Quat.TurnBy(twist * left) * m.Rotation;
        }
    }

    /// <summary>A frame of reference: a carrier as it was last seen or, with no id, the world.</summary>
    struct Mount
    {
        public long Id;
        public Pose Pose;

        /// <summary>Catches up with a carrier, and reports whether it is known. One that has vanished stays where it was.</summary>
        public bool Find(long id, Tuning tuning)
        {
            Pose? seen = id == 0 ? default(Pose) : tuning.Carriers?.Invoke(id);
            if (seen?.IsSound(tuning.Precision) == true)
            {
                Id = id;
                Pose = seen.Value;
                Pose.Rotation = Pose.Rotation.Unit;
            }
            else Pose = new Pose { Position = Pose.Position, Rotation = Pose.Rotation };
            return Id == id;
        }

        public Movement ToWorld(Movement m) => Id == 0 ? m : new Movement
        {
            Position = Pose.Position + Pose.Rotation * m.Position, Rotation = Pose.Rotation * m.Rotation, Velocity = Pose.Velocity + Pose.Rotation * m.Velocity, From = m.From,
        };

        /// <summary>It leaves the velocity out.</summary>
        public Movement FromWorld(Movement m) => Id == 0 ? m : new Movement
        {
            Position = Pose.Rotation.Inverse * (m.Position - Pose.Position), Rotation = Pose.Rotation.Inverse * m.Rotation, From = m.From,
        };
    }
}
