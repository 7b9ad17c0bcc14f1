using System;
using Tandem.Wire;

namespace Tandem.Motion
{
    /// <summary>Shows one object from a <see cref="Sender"/>'s packets.</summary>
    sealed class Receiver
    {
        const long GuessedLateness = 50 * Nanos.Milli, MostLateness = Nanos.Second, DryGrace = 10 * Nanos.Milli, CoveredGap = 300 * Nanos.Milli;
        const int CoveredPeriods = 3;

        internal readonly Path Path = new Path();
        internal Gauge Gauge = new Gauge();

        readonly Tuning tuning;
        readonly PoseUpdate news = new PoseUpdate();
        Playhead playhead;
        Correction correction;
        // Set once the delay has come from a measurement.
        bool timed;
        // The last frame, if one has been drawn.
        bool drawn;
        Movement last;
        Mount mount;
        int lastCuts;
        long lastAt, cutAt = long.MinValue;

        /// <summary>For a sender of rate packets a second.</summary>
        public Receiver(int rate, MotionOptions options = null) : this(Tuning.AtRate(rate, options)) { }

        internal Receiver(Tuning tuning) { this.tuning = tuning; }

        /// <summary>The moment that the last pose stands for, on the sender's clock.</summary>
        public TimeSpan Time => Nanos.ToSpan(lastAt - playhead.Delay);

        long WantedDelay => tuning.Adaptive ? Gauge.Wanted ?? tuning.Period + GuessedLateness : tuning.Delay;

        /// <summary>Takes a packet, with the time at which it arrived and the time that the sender gave it. An old one is ignored, and a damaged one throws.</summary>
        public void Receive(TimeSpan arrived, TimeSpan written, byte[] packet) => Receive(Nanos.Of(arrived), Nanos.Of(written), new Reader(packet), true);

        /// <summary>The pose to draw at now, which must not fall from call to call. There is none until a packet has come.</summary>
        public bool TryGet(TimeSpan now, out Pose pose) => Show(Nanos.Of(now), out pose);

        /// <summary>It learns about the link only from a prompt packet: one that has come straight from its owner.</summary>
        internal void Receive(long arrived, long written, Reader packet, bool prompt)
        {
            PoseUpdate newest = Path.Newest;
            news.At = written;
            news.Unpack(packet, newest?.Data);
            if (written <= newest?.At) return;
            news.Overdue = tuning.Predict ? tuning.Period + Nanos.Clamp(arrived - written, 0, MostLateness) : tuning.Tolerance > 0 ? tuning.Period : 0;
            if (newest == null) playhead = new Playhead { Now = arrived, Delay = WantedDelay };
            Advance(arrived);
            long gap = newest == null || newest.Resting || tuning.Tolerance > 0 ? tuning.Period : Math.Min(written - newest.At, Math.Max(CoveredPeriods * tuning.Period, CoveredGap));
            if (prompt && tuning.Adaptive) Gauge.Note(arrived, arrived - written + gap);
            Extend(newest);
        }

        /// <summary>Moves the playhead, and returns the time shown. While the path has run dry it plays slowly, which leaves less to guess.</summary>
        internal long Advance(long now)
        {
            long wanted = WantedDelay, dry = (Path.Newest?.At ?? now) + wanted + DryGrace;
            if (now > playhead.Now && now > dry && tuning.Adaptive && tuning.Tolerance == 0 && Path.Newest?.Resting == false)
            {
                playhead.Advance(dry, wanted);
                playhead.Stretch(Math.Min(now, dry + tuning.Limit));
            }
            playhead.Advance(now, wanted);
            return playhead.Shown;
        }

        internal bool Show(long now, out Pose pose)
        {
            pose = default(Pose);
            if (Path.Newest == null) return false;
            Movement m = Path.At(Advance(now), tuning);
            now = playhead.Now;
            bool cut = drawn && m.From.Cuts != lastCuts;
            if (mount.Id != 0) mount.Find(mount.Id, tuning);
            if ((cut || m.From.Carrier != mount.Id) && !Remount(m, cut)) return false;
            correction.Apply(ref m, now);
            drawn = true;
            last = m;
            lastCuts = m.From.Cuts;
            lastAt = now;
            m = mount.ToWorld(m);
            pose = new Pose { Position = m.Position, Rotation = m.Rotation, Velocity = m.Velocity, Carrier = mount.Id, Teleport = cutAt == now || mount.Pose.Teleport };
            Path.Dress(ref pose, m.From, playhead.Shown);
            return true;
        }

        /// <summary>Forgets the path. The next pose is a cut.</summary>
        internal void Restart()
        {
            Path.Clear();
            timed = false;
            lastCuts = -1;
        }

        /// <summary>Eases from a pose that this peer drew as the object's owner.</summary>
        internal void TakeOver(Pose own, long now)
        {
            drawn = false;
            if (Show(now, out Pose _))
                correction.Start(playhead.Now, mount.FromWorld(new Movement { Position = own.Position, Rotation = own.Rotation }), last, Correction.HandOverFade);
        }

        // If what is being shown was a guess, the news starts a correction.
        void Extend(PoseUpdate newest)
        {
            bool guessing = playhead.Shown > newest?.At;
            // While nothing moves, the first measured delay can be taken at once.
            if (!timed && Gauge.Wanted != null && (newest == null || guessing && newest.Resting)) playhead.Delay = WantedDelay;
            timed |= Gauge.Wanted != null;
            Movement shown = guessing && drawn ? Path.At(playhead.Shown, tuning) : default(Movement);
            bool corrects = shown.From?.Cuts == lastCuts && shown.From.Carrier == mount.Id;
            Path.Add(news, playhead.Shown, tuning.Period);
            if (!corrects) return;
            correction.Apply(ref shown, playhead.Now);
            Movement known = Path.At(playhead.Shown, tuning);
            if (known.From.Cuts == lastCuts && known.From.Carrier == mount.Id) correction.Follow(playhead.Now, shown, known, tuning.Fade);
        }

        // Peers see a carrier at different times, so a step on or off it leaves a difference, which is corrected like any other.
        bool Remount(Movement known, bool cut)
        {
            Mount next = mount;
            if (!next.Find(known.From.Carrier, tuning)) return false;
            if (cut || !drawn)
            {
                correction.Drop();
                cutAt = cut ? playhead.Now : long.MinValue;
            }
            else
            {
                Movement shown = last;
                shown.Position += shown.Velocity * Nanos.Seconds(Math.Min(playhead.Now - lastAt, tuning.Limit));
                correction.Start(playhead.Now, next.FromWorld(mount.ToWorld(shown)), known, Correction.HandOverFade);
            }
            mount = next;
            return true;
        }
    }
}
