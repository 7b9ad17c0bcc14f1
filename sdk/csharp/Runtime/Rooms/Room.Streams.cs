using System.Collections.Generic;
using Tandem.Sessions;
using Tandem.Wire;

namespace Tandem
{
    // Streams are outside the room's one order. Generations and sequence numbers put their values in step with it.
    public sealed partial class Room
    {
        // Values that overtook their spawn or change of owner.
        readonly Dictionary<long, Sample> early = new Dictionary<long, Sample>();

        /// <summary>Where values are encoded that are copied at once.</summary>
        internal readonly CborWriter Scratch = new CborWriter();

        internal void TakeValue(Sample value)
        {
            RoomObject thing = ObjectRoster[value.ObjectId];
            if (HasEnded) return;
            if (thing == null ? value.ObjectId > lastId : value.Generation > thing.Sample.Generation)
            {
                bool keep = early.TryGetValue(value.ObjectId, out Sample kept) ? value.IsNewerThan(kept) : early.Count < 2L * Client.Session.Limits.RoomObjects.Most;
                if (keep) early[value.ObjectId] = (kept ?? new Sample()).CopyFrom(value);
            }
            else if (thing != null && Refresh(thing, value)) Raise(Streamed, thing);
        }

        /// <summary>Throws unless this peer may write the stream of an object of this kind.</summary>
        internal void CheckStream(RoomObject thing, string kind)
        {
            if (Error != null) throw NotInRoom();
            if (!thing.Exists || thing.Room != this) throw new TandemException(ErrorCode.NotFound, $"there is no object {thing.Id} in this room");
            if (!thing.Mine) throw new TandemException(ErrorCode.NotOwner, $"object {thing.Id} belongs to peer {thing.WriterId}; take it first");
            if (thing.Kind != kind) throw new TandemException(ErrorCode.BadRequest, $"object {thing.Id} is a \"{thing.Kind}\", but this is the stream of \"{kind}\" objects");
        }

        internal void Publish(RoomObject thing, Reader value, long written, bool urgent)
        {
            Client.Session.Limits.StreamBytes.CheckValue(thing.Kind, value);
            thing.Sample.Value.Clear().Raw(value);
            thing.Sample.Written = written;
            thing.Sample.Arrived = Now;
            Publish(thing.Sample, urgent);
        }

        /// <summary>Publishes a packet of the motion layer's, as a CBOR byte string.</summary>
        internal void PublishPacket(RoomObject thing, Reader packet, long written, bool urgent)
        {
            Scratch.Output.Clear();
            Scratch.Content(2, packet);
            Publish(thing, Scratch.Output.Read(), System.Math.Max(written, 0), urgent);
        }

        /// <summary>Gets an object's newest value to the server before the next request.</summary>
        internal void Settle(long id)
        {
            lock (Client.Gate)
            {
                byte[] frame = Error == null ? Client.Session.Outbox.Settle(id) : null;
                if (frame != null) Client.Session.Write(frame); // if the queue is full, the request that follows fails and says so
            }
        }

        void SettleKeptObjects()
        {
            foreach (RoomObject thing in Objects)
                if (thing.Mine && (thing.Keep || thing.ForHost)) Settle(thing.Id);
        }

        // A room that has been left may still be read while the outbox is the next one's.
        void Publish(Sample value, bool urgent)
        {
            lock (Client.Gate)
                if (Client.Session.Outbox.Visit == Visit) value.Sequence = Client.Session.Outbox.Publish(Client.Now, Client.Session.Clock.Uplink, value, urgent);
        }

        bool Retire(long id)
        {
            lock (Client.Gate) return Client.Session.Outbox.Visit == Visit && Client.Session.Outbox.Retire(id);
        }

        /// <summary>Reports whether the value was news.</summary>
        bool Refresh(RoomObject thing, Sample value)
        {
            if (value.Generation != thing.Sample.Generation || value.Sequence <= thing.Sample.Sequence) return false;
            thing.Sample.CopyFrom(value).Arrived -= origin;
            return true;
        }

        void RefreshFromEarly(RoomObject thing)
        {
            if (early.TryGetValue(thing.Id, out Sample value) && value.Generation <= thing.Sample.Generation && early.Remove(thing.Id)) Refresh(thing, value);
        }

        /// <summary>Starts a generation. If this peer wrote the last one and writes this one, its own newest value still stands.</summary>
        void Restart(RoomObject thing, long generation, Reader sample)
        {
            Sample shown = new Sample().CopyFrom(thing.Sample), stream = thing.Sample.Read(ref sample);
            stream.Generation = shown.Generation = generation;
            stream.Arrived = Now;
            if (Retire(thing.Id) && thing.Mine && !Value.Same(shown.Value.Read(), stream.Value.Read())) Publish(stream.CopyFrom(shown), false);
            RefreshFromEarly(thing);
            if (!Value.Same(shown.Value.Read(), stream.Value.Read())) events.Add(() => Raise(Streamed, thing));
        }

        /// <summary>Takes a snapshot's value, unless this peer has a newer one. After a crash, a writer's own always is.</summary>
        void Adopt(RoomObject thing, Sample stored, bool sameEpoch, bool restore)
        {
            Sample stream = thing.Sample;
            bool continues = sameEpoch && stream.Generation == stored.Generation;
            if (!continues) Retire(thing.Id);
            if (restore && thing.Mine)
            {
                stream.Generation = stored.Generation;
                Publish(stream, false);
            }
            else if (!continues || stream.Sequence <= stored.Sequence && !(thing.Mine && stream.Exists)) stream.CopyFrom(stored);
            RefreshFromEarly(thing);
        }
    }
}
