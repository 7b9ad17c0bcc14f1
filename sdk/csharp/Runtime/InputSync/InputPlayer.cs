using System;
using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>A tick from which an input holds. That of a packet has the body too.</summary>
    struct InputMark<TBody, TInput>
    {
        public long Tick;
        public TInput Input;
        public TBody Body;
        public bool HasBody;
        public int Cuts;
    }

    /// <summary>Steps a body through what is known of its owner's ticks.</summary>
    sealed class InputPlayer<TBody, TInput> where TBody : struct, ISynced where TInput : struct, ISynced
    {
        // A change in every tick of the longest delay.
        const int MostMarks = 512;

        /// <summary>In order of time. The first has a body, and a replay starts from it.</summary>
        public readonly List<InputMark<TBody, TInput>> Marks = new List<InputMark<TBody, TInput>>();

        /// <summary>As it is at the start of the tick being shown.</summary>
        public TBody Body;
        public Tween Tween;
        public bool Started;
        public int Cuts;
        public long Shown;

        readonly Rulebook<TBody, TInput> rules;
        readonly long[] scratch;
        TBody end;
        long tick;
        // How many marks have been played, and whether one has since come or gone at or before the tick.
        int passed;
        bool rewind;

        public InputPlayer(Rulebook<TBody, TInput> rules)
        {
            this.rules = rules;
            Tween = new Tween(rules.Tick, rules.Fade);
            scratch = new long[rules.Body.Count];
        }

        public long LastTick => Marks.Count > 0 ? Marks[Marks.Count - 1].Tick : long.MinValue;

        // The owner has been silent for too long. A body at rest is silent too, but stopping makes no difference to it.
        bool Stopped => (tick - Marks[passed - 1].Tick) * rules.Tick >= 2 * rules.Heartbeat;

        public void ForgetFrom(long first)
        {
            while (LastTick >= first) Marks.RemoveAt(Marks.Count - 1);
            rewind |= Marks.Count < passed;
        }

        /// <summary>Reports whether the mark was news.</summary>
        public bool Add(InputMark<TBody, TInput> mark)
        {
            if (Marks.Count == 0 ? !mark.HasBody : mark.Tick <= LastTick) return false;
            Marks.Add(mark);
            rewind |= mark.Tick <= tick || Marks.Count > MostMarks;
            if (Marks.Count > MostMarks) Marks.RemoveRange(0, Marks.FindIndex(1, later => later.HasBody));
            return true;
        }

        public void PlayTo(long at)
        {
            if (!Started)
            {
                Replay(at);
                Tween.Cut();
                Tween.Uncut = false;
                Started = true;
            }
            else if (rewind || at < Shown) Correct(Math.Min(at, Shown));
            Advance(at);
        }

        public void Replay(long to)
        {
            passed = 0;
            end = Marks[0].Body;
            Cuts = Marks[0].Cuts;
            Tween.To = rules.Pose(end);
            Tween.CutAt = Tween.NoCut;
            Enter(Marks[0].Tick);
            Advance(to);
            rewind = false;
        }

        // Works a moment out afresh, and leaves the model where it was drawn.
        void Correct(long at)
        {
            Tween was = Tween;
            int cuts = Cuts;
            Replay(at);
            if (Cuts != cuts || Tween.CutAt != Tween.NoCut && Tween.CutAt != was.CutAt)
            {
                Tween.Cut();
                return;
            }
            Tween.CutAt = was.CutAt;
            Tween.Uncut = was.Uncut;
            Tween.Slip = was.Slip;
            Tween.Slip.Add(at, rules.Fade, was.Body(at), Tween.Body(at));
        }

        void Advance(long to)
        {
            for (long goal = rules.TickAt(to); tick < goal;) Enter(!Stopped ? tick + 1 : passed < Marks.Count ? Math.Min(goal, Marks[passed].Tick) : goal);
            Shown = to;
        }

        // Moves to the start of a tick, and works out its end.
        void Enter(long next)
        {
            long at = (tick = next) * rules.Tick;
            if (passed < Marks.Count && Marks[passed].Tick == tick && Marks[passed++].HasBody)
            {
                Marks.RemoveRange(0, passed - 1);
                passed = 1;
                end = Marks[0].Body;
                Tween.Snap(at, rules.Pose(end), Marks[0].Cuts != Cuts);
                Cuts = Marks[0].Cuts;
            }
            Body = end;
            if (Stopped)
            {
                Tween.To.Velocity = default(Vec3);
                Tween.To.Teleport = false;
                Tween.Next(at, Tween.To);
                return;
            }
            rules.Step(ref end, Marks[passed - 1].Input, Nanos.ToSpan(at));
            rules.Body.Pack(ref end, scratch);
            Tween.Next(at, rules.Pose(end));
        }
    }
}
