using System;

namespace Tandem.Motion
{
    /// <summary>
    /// Finds how far to trust each hint of the coming acceleration. A kart keeps accelerating and a fighter does not, so it
    /// fits the weights to this object's own past, by least squares with each example divided by its miss.
    /// </summary>
    sealed class Learner
    {
        public const int Hints = 6;
        public const long Horizon = 100 * Nanos.Milli;

        // Memory is the weight that an example keeps at each new one. The first weights count for Caution typical examples.
        const double Memory = 0.995, Caution = 2, Damping = 1.01, MostShift = 3;
        const int Sweeps = 3;

        // Shift is the weights less the first ones. It solves products · shift = moments.
        readonly double[] shift = new double[Hints], moments = new double[Hints], products = new double[Hints * Hints];
        double usualMiss;
        // The forecast that is waiting for its outcome.
        readonly Vec3[] betHints = new Vec3[Hints];
        Keyframe bet;
        double betLag;

        public bool BetIsOpen { get; set; }

        public Vec3 Weigh(Keyframe now, Vec3 velocity, double lag, Vec3[] hints)
        {
            long age = now.At - bet.At;
            if (BetIsOpen && age >= Horizon - Forecaster.LeastStride / 2)
            {
                double t = Nanos.Seconds(age);
                if (age < 2 * Horizon) Learn((now.Position - bet.Position - bet.Velocity * t) / (t * t / 2 + t * betLag));
                BetIsOpen = false;
            }
            if (!BetIsOpen && Array.Exists(hints, hint => !hint.IsZero))
            {
                BetIsOpen = true;
                bet = new Keyframe { At = now.At, Position = now.Position, Velocity = velocity };
                betLag = lag;
                hints.CopyTo(betHints, 0);
            }
            return Sum(hints);
        }

        // The first weights are right for any steady acceleration.
        static Vec3 FirstGuess(Vec3[] hints) => (hints[0] + hints[1]) * 0.5;

        Vec3 Sum(Vec3[] hints)
        {
            Vec3 sum = FirstGuess(hints);
            for (int i = 0; i < Hints; i++) sum += hints[i] * shift[i];
            return sum;
        }

        void Learn(Vec3 outcome)
        {
            double miss = (outcome - Sum(betHints)).Length;
            usualMiss += (miss - usualMiss) / 16;
            if (usualMiss < 1e-9) return;
            double weight = 1 / (miss + usualMiss / 10);
            for (int i = 0; i < Hints; i++)
            {
                moments[i] = moments[i] * Memory + weight * betHints[i].Dot(outcome - FirstGuess(betHints));
                for (int j = 0; j < Hints; j++) products[i * Hints + j] = products[i * Hints + j] * Memory + weight * betHints[i].Dot(betHints[j]);
            }
            // A few Gauss-Seidel sweeps are enough, since the last answer is close.
            for (int n = 0; n < Sweeps * Hints; n++)
            {
                int i = n % Hints;
                double rest = moments[i];
                for (int j = 0; j < Hints; j++)
                    if (j != i) rest -= products[i * Hints + j] * shift[j];
                shift[i] = Math.Min(Math.Max(rest / (products[i * Hints + i] * Damping + Caution * usualMiss), -MostShift), MostShift);
            }
        }
    }
}
