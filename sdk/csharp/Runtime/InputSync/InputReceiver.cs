using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem.Motion
{
    /// <summary>Shows a body by running its owner's steps late enough that nearly every change of input has arrived before its tick.</summary>
    sealed class InputReceiver<TBody, TInput> where TBody : struct, ISynced where TInput : struct, ISynced
    {
        /// <summary>A delay that is off by more than this is changed at once.</summary>
        public const long Leap = Nanos.Second;

        // One change in so many may come too late. Until a few have come, the link is presumed to lose some.
        const int LateOneIn = 40, FewLatenesses = 32;
        const long PresumedTravel = 80 * Nanos.Milli, PresumedResend = 150 * Nanos.Milli, Outage = 500 * Nanos.Milli, Margin = 10 * Nanos.Milli, SlewTime = 500 * Nanos.Milli;
        // Being late shows, so the delay grows faster than it shrinks.
        const double MostSlowing = 0.08, MostHurrying = 0.03;

        public readonly InputPlayer<TBody, TInput> Player;

        /// <summary>Set if the first packet was sent before this peer looked.</summary>
        public bool JoinedLate;

        readonly Rulebook<TBody, TInput> rules;
        readonly SortedWindow latenesses = new SortedWindow(128);
        // The packet that was read, newest first.
        readonly List<InputMark<TBody, TInput>> news = new List<InputMark<TBody, TInput>>();
        readonly long[] state, input;
        long delay, wanted = PresumedTravel + PresumedResend, clock;
        bool running;

        public InputReceiver(Rulebook<TBody, TInput> rules)
        {
            this.rules = rules;
            Player = new InputPlayer<TBody, TInput>(rules);
            state = new long[rules.Body.Count];
            input = new long[rules.Input.Count];
        }

        /// <summary>Reads a packet for Learn, and reports whether it is of a later tick than any before. One that is refused changes nothing.</summary>
        public bool Read(long written, Reader packet)
        {
            if (packet.Left < 2 || packet.Left > Rulebook<TBody, TInput>.LongestPacket || packet.Array[packet.Position] >> 4 != Rulebook<TBody, TInput>.Version)
                throw new TandemException(ErrorCode.BadValue, "the packet is not input sync of version 1; have every peer sync this kind in the same way");
            var mark = new InputMark<TBody, TInput> { Tick = rules.TickAt(written + rules.Tick / 2), HasBody = true, Cuts = packet.Byte() & Rulebook<TBody, TInput>.CutsMask };
            if (packet.Byte() != rules.Check)
                throw new TandemException(ErrorCode.BadValue, "the sender's tick or fields differ from this peer's; give every peer the same rules");
            try
            {
                rules.Body.Unpack(rules.Body.Read(ref packet, state), ref mark.Body);
                for (news.Clear(); ;)
                {
                    rules.Input.Unpack(rules.Input.Read(ref packet, input), ref mark.Input);
                    news.Add(mark);
                    if (packet.Left == 0) return news[0].Tick > Player.LastTick;
                    long gap = packet.Uint();
                    if (gap == 0 || gap > Rulebook<TBody, TInput>.LongestGap || news.Count > Rulebook<TBody, TInput>.MostEarlierChanges) throw Reader.Malformed();
                    mark = new InputMark<TBody, TInput> { Tick = mark.Tick - gap };
                }
            }
            catch (TandemException) { throw new TandemException(ErrorCode.BadValue, "the input packet is cut short or malformed"); }
        }

        /// <summary>Takes in the packet that was read, in place of all that was known from its tick on. Timed says that its arrival tells of the link.</summary>
        public void Learn(long arrived, bool timed)
        {
            if (timed && running) Play(arrived); // so that a correction starts now, whatever the frame rate
            Player.ForgetFrom(news[0].Tick);
            for (int i = news.Count - 1; i >= 0; i--)
                if (Player.Add(news[i]) && timed) Observe(arrived - news[i].Tick * rules.Tick);
        }

        public bool Show(long now, out Pose pose)
        {
            pose = default(Pose);
            if (Player.Marks.Count == 0) return false;
            Play(now);
            pose = Player.Tween.Model(now, Player.Shown);
            return true;
        }

        /// <summary>Carries on from the present, and falls back to the delay gently.</summary>
        public void StartAt(long now)
        {
            delay = 0;
            clock = now;
            running = true;
            Player.Started = false;
        }

        void Observe(long lateness)
        {
            latenesses.Add(lateness);
            List<long> seen = latenesses.Sorted;
            int usual = seen.Count;
            while (seen[usual - 1] > seen[0] + Outage) usual--;
            wanted = Math.Max(seen[usual - 1 - usual / LateOneIn], seen[0] + (seen.Count < FewLatenesses ? PresumedResend : 0)) + Margin;
        }

        void Play(long now)
        {
            if (rules.Delay != 0) wanted = rules.Delay;
            if (!running) Begin(now);
            double elapsed = Math.Max(now - clock, 0), move = (wanted - delay) * (1 - Math.Exp(-elapsed / SlewTime));
            delay = Math.Abs(wanted - delay) > Leap ? wanted : delay + (long)Math.Min(Math.Max(move, -MostHurrying * elapsed), MostSlowing * elapsed);
            clock = Math.Max(clock, now);
            Player.PlayTo(clock - delay);
        }

        // With the full delay, a body that was already moving would stand until playback got to its first packet.
        void Begin(long now)
        {
            delay = wanted;
            clock = now;
            running = true;
            if (!JoinedLate || rules.Delay != 0) return;
            long first = Player.Marks[0].Tick * rules.Tick;
            Player.Replay(first);
            if (Player.Tween.From.Position != Player.Tween.To.Position) delay = Nanos.Clamp(now - first, 0, delay);
        }
    }
}
