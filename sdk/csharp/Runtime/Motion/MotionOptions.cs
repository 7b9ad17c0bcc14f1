using System;

namespace Tandem.Motion
{
    /// <summary>How poses are sent and shown. The default interpolates, to 1 mm if the game's units are metres.</summary>
    public sealed class MotionOptions
    {
        /// <summary>Shows where an object should be now, by dead reckoning, and not where it really was a moment ago.</summary>
        public bool Predict { get; set; }

        /// <summary>Fixes that moment, at up to 2 s. If it is zero it follows the link.</summary>
        public TimeSpan Delay { get; set; }

        /// <summary>The step to which positions are rounded: 0.001 if zero.</summary>
        public double Precision { get; set; }

        /// <summary>The speed beyond which no acceleration is assumed. Zero is none.</summary>
        public double TopSpeed { get; set; }

        /// <summary>How long an object moves on once an update is overdue. If zero it is 800 ms, or 2 s with a Tolerance.</summary>
        public TimeSpan Limit { get; set; }

        /// <summary>How long a correction of the usual size takes; 30 ms if zero.</summary>
        public TimeSpan Fade { get; set; }

        /// <summary>Has the owner send only when the others would be off by more than this distance, or by 2°.</summary>
        public double Tolerance { get; set; }

        /// <summary>For a game that moves by a fixed step and sets a pose after each. Its poses are then timed by that step.</summary>
        public TimeSpan Tick { get; set; }

        /// <summary>Gives the present pose of a carrier that no Tracker of the room has, or null.</summary>
        public Func<long, Pose?> Carriers { get; set; }
    }

    /// <summary>Options that have been checked, with the defaults filled in.</summary>
    sealed class Tuning
    {
        public const long MostDelay = 2 * Nanos.Second, MostLimit = 60 * Nanos.Second;
        public const int Millimetre = 12;

        /// <summary>The precisions that a packet can name. A grain is an index.</summary>
        public static readonly double[] Steps =
        {
            1e-6, 2e-6, 2.5e-6, 5e-6, 1e-5, 2e-5, 2.5e-5, 5e-5, 1e-4, 2e-4, 2.5e-4, 5e-4, 1e-3, 2e-3, 2.5e-3, 5e-3,
            0.01, 0.02, 0.025, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 2.5, 5, 10, 20, 25, 50,
        };

        public readonly bool Predict;
        public readonly long Period, Delay, Limit, Fade, Tick;
        public readonly double TopSpeed, Tolerance;
        public readonly int Grain;
        public Func<long, Pose?> Carriers;

        public Tuning(long period, MotionOptions options)
        {
            MotionOptions o = options ?? new MotionOptions();
            Period = period;
            Predict = o.Predict;
            Carriers = o.Carriers;
            Delay = (long)(Within(nameof(o.Delay), o.Delay.TotalSeconds, 0, 2) * Nanos.Second);
            TopSpeed = Within(nameof(o.TopSpeed), o.TopSpeed, 0, double.PositiveInfinity);
            Tolerance = Within(nameof(o.Tolerance), o.Tolerance, 0, double.PositiveInfinity);
            Limit = Within(nameof(o.Limit), o.Limit.TotalSeconds, 0, 60) > 0 ? Nanos.Of(o.Limit) : (Tolerance > 0 ? 2000 : 800) * Nanos.Milli;
            Fade = Within(nameof(o.Fade), o.Fade.TotalSeconds, 0, 60) > 0 ? Nanos.Of(o.Fade) : 30 * Nanos.Milli;
            Tick = (long)(Within(nameof(o.Tick), o.Tick.TotalSeconds, 0, 1) * Nanos.Second);
            // A precision that was a float may be just under the step that it means.
            double precision = o.Precision == 0 ? 0.001 : Within(nameof(o.Precision), o.Precision, 1e-6, 50) * (1 + 1e-6);
            Grain = Array.FindLastIndex(Steps, step => step <= precision);
            if (Predict && Delay > 0) throw new TandemException(ErrorCode.BadRequest, "the options have both Predict, which shows the present, and a Delay");
        }

        public double Precision => Steps[Grain];
        public bool Adaptive => !Predict && Delay == 0;

        public static Tuning AtRate(int rate, MotionOptions options) => new Tuning(Nanos.Second / (long)Within("the rate", rate, 1, 240), options);

        public static double Within(string name, double value, double least, double most) => value >= least && value <= most
            ? value : throw new TandemException(ErrorCode.BadRequest, $"{name} is {value}, but must be from {least} to {most}");
    }
}
