using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>One pose that the game set, relative to its carrier.</summary>
    struct Keyframe
    {
        public long At;
        public Vec3 Position, Velocity;
        public Quat Rotation;
    }

    /// <summary>The owner's latest frames since the last cut.</summary>
    sealed class History
    {
        // This bounds it at any frame rate.
        const long ClosestFrames = 4 * Nanos.Milli;
        const int LeastFrames = 3;

        readonly List<Keyframe> frames = new List<Keyframe>();

        public bool IsEmpty => frames.Count == 0;
        public Keyframe Newest => frames[frames.Count - 1];
        public long Span => Newest.At - frames[0].At;

        public void Clear() => frames.Clear();

        public void Add(Keyframe frame, long keep)
        {
            int n = frames.Count;
            if (n > 0 && frame.At == Newest.At || n > 1 && Newest.At - frames[n - 2].At < ClosestFrames) frames.RemoveAt(n - 1);
            while (frames.Count > LeastFrames && frame.At - frames[1].At > keep) frames.RemoveAt(0);
            frames.Add(frame);
        }

        /// <summary>The age of the newest frame that is at least so old, or else of the oldest.</summary>
        public long Stride(long least)
        {
            for (int i = frames.Count - 2; i > 0; i--)
                if (Newest.At - frames[i].At >= least) return Newest.At - frames[i].At;
            return Span;
        }

        /// <summary>The movement so long ago, in straight lines between frames.</summary>
        public Keyframe Ago(long age)
        {
            long at = Newest.At - age;
            int i = frames.Count - 1;
            while (i > 0 && frames[i - 1].At >= at) i--;
            if (i == 0 || frames[i].At == at) return frames[i];
            Keyframe older = frames[i - 1], newer = frames[i];
            double share = (double)(at - older.At) / (newer.At - older.At);
            return new Keyframe
            {
                At = at, Position = older.Position.Lerp(newer.Position, share), Velocity = older.Velocity.Lerp(newer.Velocity, share),
                Rotation = older.Rotation.Same(newer.Rotation) ? newer.Rotation : older.Rotation.Slerp(newer.Rotation, share),
            };
        }

        /// <summary>Whether the last stride went about as the game's velocities say. A runner against a wall does not.</summary>
        public bool KeepsToItsVelocity(long stride)
        {
            Keyframe now = Newest, before = Ago(stride);
            Vec3 went = (now.Position - before.Position) / Nanos.Seconds(stride);
            return (went - now.Velocity.Lerp(before.Velocity, 0.5)).Length <= (now.Velocity - before.Velocity).Length / 2 + went.Length / 20;
        }
    }
}
