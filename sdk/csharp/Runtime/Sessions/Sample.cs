using Tandem.Wire;

namespace Tandem.Sessions
{
    /// <summary>One value of a stream. Its memory is used again for the next.</summary>
    class Sample
    {
        public readonly Writer Value = new Writer();
        public long ObjectId, Generation, Sequence, Written, Arrived;

        public bool Exists => Value.Length > 0;

        public bool IsNewerThan(Sample other) => Generation != other.Generation ? Generation > other.Generation : Sequence > other.Sequence;

        public Sample CopyFrom(Sample other)
        {
            Value.Clear().Raw(other.Value.Read());
            ObjectId = other.ObjectId;
            Generation = other.Generation;
            Sequence = other.Sequence;
            Written = other.Written;
            Arrived = other.Arrived;
            return this;
        }

        /// <summary>Reads the protocol's `sample`.</summary>
        public Sample Read(ref Reader r)
        {
            Value.Clear().Raw(r.Nested());
            Sequence = Exists ? r.Fixed() : 0;
            Written = Exists ? r.Time() : 0;
            return this;
        }
    }
}
