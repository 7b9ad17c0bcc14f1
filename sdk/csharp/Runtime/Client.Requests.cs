using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Sessions;
using Tandem.Wire;

namespace Tandem
{
    delegate T ReplyReader<T>(ref Reader result);

    /// <summary>A request that has been sent and not answered.</summary>
    sealed class OpenRequest
    {
        public long Id;
        public FrameType Type;
        public Action<Writer> Write;

        /// <summary>It gets an Answer's results, or a Reply's.</summary>
        public Action<Reader, TandemException> Finish;

        /// <summary>That of an update, until the room shows it.</summary>
        public Batch Unconfirmed;
    }

    // Requests, and the frames that answer them.
    public sealed partial class Client
    {
        /// <summary>Those that await an Answer, oldest first. The store's get a Reply, outside that order.</summary>
        internal readonly LinkedList<OpenRequest> Open = new LinkedList<OpenRequest>();

        readonly List<OpenRequest> stored = new List<OpenRequest>();
        long lastId;

        /// <summary>Sends a request. If that fails, it is finished at once.</summary>
        internal void Ask(OpenRequest request)
        {
            TandemException error = Error;
            try
            {
                var w = new Writer();
                int frame = w.Begin(request.Type);
                request.Write(w.Uint(request.Id = lastId + 1));
                lock (Gate) error = error ?? Session.Write(w.End(frame).ToArray(), request.Id);
            }
            catch (TandemException refusal) { error = refusal; }
            // The session may have ended since the last Poll. The next one then fails the request, in its order.
            if (error != null && (Error != null || error != Session.Error))
            {
                request.Id = 0;
                request.Finish(default(Reader), error);
                return;
            }
            lastId++;
            if (request.Type >= FrameType.Save) stored.Add(request);
            else Open.AddLast(request);
        }

        internal Task<T> AskStore<T>(FrameType type, Action<Writer> write, ReplyReader<T> read, Promise<T> promise = null)
        {
            promise = promise ?? new Promise<T>();
            Ask(new OpenRequest { Type = type, Write = write, Finish = (r, error) => promise.Finish(error == null && read != null ? read(ref r) : default(T), error) });
            return promise.Task;
        }

        /// <summary>Returns false if it stopped early, after a join or for a pause.</summary>
        bool ReadInbox()
        {
            current?.Resume();
            while (inbox.Frames.Count > 0 && !paused)
            {
                Frame frame = inbox.Frames.Dequeue();
                try { ReadFrame(frame.Type, new Reader(frame.Body)); }
                catch (TandemException)
                {
                    var malformed = new TandemException(ErrorCode.ProtocolError, $"the server sent a malformed frame of type {(int)frame.Type}");
                    Abort(malformed);
                    End(malformed);
                }
                if (frame.Type == FrameType.Entered) return false;
            }
            if (paused) return false;
            // Streams come last, when the objects and owners that they follow are known.
            Room target = joining ?? current;
            for (int i = 0; i < inbox.Values.Count && inbox.Visit == target?.Visit; i++) target.TakeValue(inbox.Values[i]);
            current?.EndPoll();
            return true;
        }

        void ReadFrame(FrameType type, Reader r)
        {
            switch (type)
            {
                case FrameType.Answer:
                    long id = r.Uint();
                    TandemException error = r.Error();
                    Answer(id, r, error);
                    if (InRoom) current.Errands.Run();
                    break;
                case FrameType.Entered: Entered(r); break;
                case FrameType.Reply: Replied(r); break;
                case FrameType.Page: Paged(r); break;
                case FrameType.Commit: (InRoom ? current : throw Reader.Malformed()).Commit(r); break;
                case FrameType.Reset: (InRoom ? current : throw Reader.Malformed()).Replace(r); break;
                case FrameType.Removed: Removed(r); break;
                case FrameType.Redirect: RenewWatches(); break;
                case FrameType.Delivered: if (InRoom) current.Delivered(r); break;
            }
        }

        void Answer(long id, Reader results, TandemException error)
        {
            Abandon(id - 1, false);
            if (Open.First?.Value.Id == id) TakeOpen().Finish(results, error);
        }

        void Replied(Reader r)
        {
            long id = r.Uint();
            TandemException error = r.Error();
            OpenRequest request = stored.Find(open => open.Id == id);
            if (!stored.Remove(request)) return;
            try { request.Finish(r, error); }
            catch (TandemException malformed)
            {
                request.Finish(r, malformed);
                throw;
            }
        }

        /// <summary>Fails the requests up to id, whose answers will not come.</summary>
        internal void Abandon(long id, bool crashed)
        {
            if (crashed) AbandonStored(id, Unknown("the server crashed"));
            while (Open.First?.Value.Id <= id)
                TakeOpen().Finish(default(Reader), Unknown(crashed ? "the server crashed" : "this client fell too far behind"));
        }

        void AbandonStored(long id, TandemException error)
        {
            while (stored.Count > 0 && stored[0].Id <= id)
            {
                OpenRequest request = stored[0];
                stored.RemoveAt(0);
                request.Finish(default(Reader), error);
            }
        }

        void FailAll(TandemException error)
        {
            while (Open.Count > 0)
            {
                OpenRequest request = TakeOpen();
                request.Finish(default(Reader), request.Type == FrameType.Update ? Unknown(error.Message) : error);
            }
            AbandonStored(lastId, greeting == null ? error : Unknown(error.Message));
            foreach (ListWatch watch in Watches.Values.ToList()) watch.Fail(error);
        }

        OpenRequest TakeOpen()
        {
            OpenRequest first = Open.First.Value;
            Open.RemoveFirst();
            return first;
        }

        static TandemException Unknown(string why) => new TandemException(ErrorCode.OutcomeUnknown, $"the answer did not come: {why}");
    }
}
