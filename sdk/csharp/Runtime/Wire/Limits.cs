namespace Tandem.Wire
{
    /// <summary>The server's limits that a client keeps by itself, with their defaults.</summary>
    sealed class Limits
    {
        public Limit PropertyBytes = new Limit("property_bytes", 64 << 10);
        public Limit MessageBytes = new Limit("message_bytes", 256 << 10);
        public Limit StreamBytes = new Limit("stream_bytes", 900);
        public Limit UnreliableBytes = new Limit("unreliable_bytes", 16 << 10);
        public Limit RoomObjects = new Limit("room_objects", 10000);
        public Limit SendQueueBytes = new Limit("send_queue_bytes", 16 << 20);

        public static Limits Read(ref Reader r)
        {
            var limits = new Limits();
            for (int i = 0, count = r.Count(); i < count; i++)
            {
                int most = r.Small();
                switch (i) // the rows of the table in docs/limits.md
                {
                    case 4: limits.PropertyBytes.Most = most; break;
                    case 6: limits.MessageBytes.Most = most; break;
                    case 7: limits.StreamBytes.Most = System.Math.Min(most, limits.StreamBytes.Most); break;
                    case 8: limits.UnreliableBytes.Most = most; break;
                    case 9: limits.RoomObjects.Most = most; break;
                    case 29: limits.SendQueueBytes.Most = most; break;
                }
            }
            return limits;
        }
    }

    struct Limit
    {
        public readonly string Name;
        public int Most;

        public Limit(string name, int most)
        {
            Name = name;
            Most = most;
        }

        public TandemException Exceeded(ErrorCode code, string what) => new TandemException(code, $"{what}; the limit {Name} is {Most}", Name);

        /// <summary>A text or a byte string is measured without its CBOR head.</summary>
        public void CheckValue(string name, Reader value)
        {
            int size = value.Left, first = size > 0 ? value.Byte() : 0, extra = first & 31;
            if ((first >> 5 == 2 || first >> 5 == 3) && extra < 28) size -= extra < 24 ? 1 : 1 + (1 << (extra - 24));
            if (size > Most) throw Exceeded(ErrorCode.TooLarge, $"the value of \"{name}\" has {size} bytes");
        }
    }
}
