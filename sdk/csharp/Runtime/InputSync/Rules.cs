using System;

namespace Tandem.Motion
{
    /// <summary>Moves a body on by one tick, from a time. It may be run again for the same tick, so it must change nothing but the body.</summary>
    public delegate void StepFunction<TBody, TInput>(ref TBody body, TInput input, TimeSpan at);

    /// <summary>How a body moves under an input. Every peer must have the same rules.</summary>
    public sealed class Rules<TBody, TInput> where TBody : struct, ISynced where TInput : struct, ISynced
    {
        /// <summary>The game's physics for one tick.</summary>
        public StepFunction<TBody, TInput> Step { get; set; }

        /// <summary>How a body is drawn. It sets Teleport if the last Step was one.</summary>
        public Func<TBody, Pose> Pose { get; set; }

        /// <summary>Steps in a second. It is a rate because a TimeSpan cannot hold a sixtieth of a second as the other SDKs do.</summary>
        public double TickRate { get; set; } = 60;

        /// <summary>How often a moving body is sent while its input stays the same. With no news for two of them, others stop it.</summary>
        public TimeSpan Heartbeat { get; set; } = TimeSpan.FromSeconds(1);

        /// <summary>How far in the past others show a body. If zero, it adapts to the link.</summary>
        public TimeSpan Delay { get; set; }

        /// <summary>How long the drawn model takes to follow a correction.</summary>
        public TimeSpan Fade { get; set; } = TimeSpan.FromMilliseconds(200);
    }

    /// <summary>Rules that have been checked, and the constants of the packet in docs/input-sync.md.</summary>
    sealed class Rulebook<TBody, TInput> where TBody : struct, ISynced where TInput : struct, ISynced
    {
        public const int Version = 1, CutsMask = 15, LongestPacket = 896, MostEarlierChanges = 6, LongestGap = 1 << 14;

        public readonly StepFunction<TBody, TInput> Step;
        public readonly Func<TBody, Pose> Pose;
        public readonly long Tick, Heartbeat, Delay, Fade;
        public readonly Fields Body = Fields.Of<TBody>(), Input = Fields.Of<TInput>();

        /// <summary>It goes in each packet, to catch a peer with other rules.</summary>
        public readonly int Check;

        public Rulebook(Rules<TBody, TInput> rules)
        {
            if (rules?.Step == null || rules.Pose == null) throw new TandemException(ErrorCode.BadRequest, "the rules need both a Step and a Pose function");
            Step = rules.Step;
            Pose = rules.Pose;
            Tick = (long)(Nanos.Second / Tuning.Within("TickRate", rules.TickRate, 0.1, 1000));
            Tuning.Within("Heartbeat, in seconds,", rules.Heartbeat.TotalSeconds, 1 / rules.TickRate, 10);
            Tuning.Within("Delay, in seconds,", rules.Delay.TotalSeconds, 0, 2);
            Tuning.Within("Fade, in seconds,", rules.Fade.TotalSeconds, 0, 60);
            Heartbeat = Nanos.Of(rules.Heartbeat);
            Delay = Nanos.Of(rules.Delay);
            Fade = Nanos.Of(rules.Fade);
            Check = Input.Check(Body.Check((int)((Tick + Nanos.Micro / 2) / Nanos.Micro & 0xff)));
            int longest = 2 + Body.Longest() + Input.Longest();
            if (longest > LongestPacket)
                throw new TandemException(ErrorCode.TooLarge, $"a body and an input can take {longest} bytes, but a packet holds {LongestPacket}; send fewer fields, or give them bounds");
        }

        public long TickAt(long at) => (at < 0 ? at - Tick + 1 : at) / Tick;
    }
}
