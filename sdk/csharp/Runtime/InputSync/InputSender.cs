using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem.Motion
{
    /// <summary>Moves one body by its owner's input, and makes a packet of the ticks that receivers could not work out.</summary>
    sealed class InputSender<TBody, TInput> where TBody : struct, ISynced where TInput : struct, ISynced
    {
        // The rest of a longer stall is skipped. A change is repeated until receivers have played past it.
        const long MostCatchUp = 250 * Nanos.Milli, ChangeMemory = 750 * Nanos.Milli;
        // How many ticks an engine's count may stray from the clock.
        const int MostEngineDrift = 2;

        sealed class Change
        {
            public readonly Writer Input = new Writer();
            public long Tick;
        }

        public readonly Writer Packet = new Writer();
        public Tween Tween;
        public int Cuts;

        /// <summary>Owed is set while receivers lack something, and Teleport until the next tick.</summary>
        public bool Started, Owed, Teleport;

        readonly Rulebook<TBody, TInput> rules;
        // The latest changes of input, the newest first.
        readonly List<Change> changes = new List<Change>();
        // The body as the last tick left it. Of the input: what the game last gave, what the last tick had, and what the next will.
        readonly long[] state, next, newest, applied, latched;
        long tick, sent = long.MinValue / 2;
        bool stirred;
        // An engine's ticks are out of phase with the clock, so the body is drawn so far before now.
        long lag;
        long? engineFrame;

        public InputSender(Rulebook<TBody, TInput> rules)
        {
            this.rules = rules;
            Tween = new Tween(rules.Tick, rules.Fade);
            state = new long[rules.Body.Count];
            next = new long[state.Length];
            newest = new long[rules.Input.Count];
            applied = new long[newest.Length];
            latched = new long[newest.Length];
        }

        /// <summary>The time of the packet's tick.</summary>
        public long Written => sent * rules.Tick;

        /// <summary>Set if the last Set or Step had to put a body back, because it was NaN or out of its bounds.</summary>
        public bool Misfit { get; private set; }

        /// <summary>Runs the ticks that are due, and reports whether Packet has news.</summary>
        public bool Set(long now, ref TBody body, TInput input)
        {
            Latch(ref input);
            long due = rules.TickAt(now), most = rules.TickAt(MostCatchUp), sentBefore = sent;
            engineFrame = null;
            lag = 0;
            if (!Started || due - tick > most || tick - due > most + 1)
            {
                // A body that something else has moved meanwhile has no time to make up.
                Round(ref body);
                SkipTo(Started && due > tick && Fields.Same(next, state) ? due - most : due);
            }
            for (; tick <= due; tick++) Run(ref body, input, true);
            return sent != sentBefore;
        }

        /// <summary>Like Set, but runs exactly one tick. All the ticks of a frame have the same now.</summary>
        public bool Step(long now, ref TBody body, TInput input)
        {
            Latch(ref input);
            long due = rules.TickAt(now), sentBefore = sent;
            BeginFrame(now);
            engineFrame = now;
            if (!Started) SkipTo(due);
            // A tick that is far in the future waits for the next frame to be renumbered.
            Run(ref body, input, (tick - due) * rules.Tick <= MostCatchUp);
            tick++;
            return sent != sentBefore;
        }

        /// <summary>The pose to draw in this frame, between the last two ticks.</summary>
        public Pose Draw(long now)
        {
            BeginFrame(now);
            return Tween.Model(now, now - lag);
        }

        void Latch(ref TInput input)
        {
            if (!rules.Input.Pack(ref input, newest)) throw new TandemException(ErrorCode.BadValue, $"a field of the {typeof(TInput).Name} is NaN or out of its bounds");
            for (int i = 0; i < newest.Length; i++)
                if (newest[i] != applied[i]) latched[i] = newest[i];
            Misfit = false;
        }

        // Looks back on the last frame, all of whose ticks the engine has now run.
        void BeginFrame(long now)
        {
            long frame = engineFrame ?? now;
            if (frame == now) return;
            engineFrame = now;
            long behind = frame - tick * rules.Tick, drift = rules.TickAt(frame) + 1 - tick;
            lag = Math.Min(Math.Max(lag, behind), behind + rules.Tick);
            if (Math.Abs(drift) <= MostEngineDrift) return;
            SkipTo(tick + drift);
            lag -= drift * rules.Tick;
        }

        void SkipTo(long to)
        {
            Tween.Start += (to - tick) * rules.Tick;
            Tween.Slip.Since += (to - tick) * rules.Tick;
            tick = to;
            Owed = true;
            changes.RemoveAll(change => change.Tick >= to);
        }

        void Run(ref TBody body, TInput input, bool maySend)
        {
            long at = tick * rules.Tick;
            Round(ref body);
            if (!Started) Tween.To = rules.Pose(body);
            if (Teleport || !Fields.Same(next, state))
            {
                Tween.Snap(at, rules.Pose(body), Teleport);
                Cuts = Cuts + (Teleport ? 1 : 0) & Rulebook<TBody, TInput>.CutsMask;
                Owed = true;
            }
            next.CopyTo(state, 0);
            Started = true;
            Teleport = false;

            bool changed = !Fields.Same(latched, applied);
            latched.CopyTo(applied, 0);
            newest.CopyTo(latched, 0);
            rules.Input.Unpack(applied, ref input);
            rules.Step(ref body, input, Nanos.ToSpan(at));
            Round(ref body);
            Tween.Next(at, rules.Pose(body));

            bool moved = !Fields.Same(next, state);
            Owed |= changed;
            stirred |= moved;
            if ((Owed || stirred && tick - sent >= rules.Heartbeat / rules.Tick) && tick > sent && maySend) Encode(moved);
            if (changed) Remember();
            next.CopyTo(state, 0);
        }

        // Makes the body just what a receiver would have.
        void Round(ref TBody body)
        {
            if (rules.Body.Pack(ref body, next)) return;
            Misfit = true;
            state.CopyTo(next, 0);
            rules.Body.Unpack(next, ref body);
        }

        void Encode(bool moved)
        {
            rules.Input.Write(rules.Body.Write(Packet.Clear().Byte(Rulebook<TBody, TInput>.Version << 4 | Cuts).Byte(rules.Check), state), applied);
            long later = sent = tick;
            Owed = false;
            stirred = moved;
            foreach (Change change in changes)
            {
                int length = Packet.Length;
                if (Packet.Uint(later - change.Tick).Raw(change.Input.Read()).Length > Rulebook<TBody, TInput>.LongestPacket || (tick - change.Tick) * rules.Tick > ChangeMemory)
                {
                    Packet.Length = length;
                    return;
                }
                later = change.Tick;
            }
        }

        void Remember()
        {
            Change change = changes.Count == Rulebook<TBody, TInput>.MostEarlierChanges ? changes[changes.Count - 1] : new Change();
            changes.Remove(change);
            changes.Insert(0, change);
            change.Tick = tick;
            rules.Input.Write(change.Input.Clear(), applied);
        }
    }
}
