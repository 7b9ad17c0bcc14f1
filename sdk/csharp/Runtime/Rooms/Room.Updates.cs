using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>The requests that go to the server as one update.</summary>
    sealed class Batch
    {
        public readonly Writer Ops = new Writer();
        public readonly List<long> Needs = new List<long>();

        /// <summary>What the ops are expected to do, for a handler that reads through them.</summary>
        public readonly List<Func<Supposition, bool>> Effects = new List<Func<Supposition, bool>>();

        /// <summary>One for each op that has a result.</summary>
        public readonly List<Action<long>> Results = new List<Action<long>>();

        public int Count;
        public long Term;
        public TandemException Error;
        public Action<TandemException> Finished;

        /// <summary>The message to the host that it marks as handled, if any.</summary>
        public Errand Errand;

        public void Add(OpKind kind, Action<Writer> write)
        {
            try
            {
                int op = Ops.Uint((int)kind).Begin();
                write(Ops);
                Ops.End(op);
                Count++;
            }
            catch (TandemException refusal) { Error = Error ?? refusal; }
        }
    }

    // Requests that change the room.
    public sealed partial class Room
    {
        Batch batch;

        internal bool IsUpdating => batch != null;

        /// <summary>
        /// Makes all the requests that change makes into one: they take effect together, or not at all. Streams and unreliable
        /// messages are no part of it. If change throws, nothing is sent.
        /// </summary>
        public Task Update(Action change)
        {
            if (change == null) throw new ArgumentNullException(nameof(change));
            var promise = new Promise<bool>();
            Batch own = batch == null ? new Batch() : null, whole = batch ?? own;
            try { Collect(whole, change); }
            catch (Exception e)
            {
                whole.Error = new TandemException(ErrorCode.BadRequest, "the update threw " + e.Message);
                if (own != null) own.Finished?.Invoke(own.Error);
                throw;
            }
            whole.Finished += error => promise.Finish(true, error);
            if (own != null) Send(own);
            return promise.Task;
        }

        internal void Collect(Batch into, Action change)
        {
            Batch outer = batch;
            batch = into;
            try { change(); }
            finally { batch = outer; }
        }

        internal Task Request(OpKind kind, Action<Writer> write, Func<Supposition, bool> effect = null) => Request<bool>(kind, write, effect, null);

        internal Task<T> Request<T>(OpKind kind, Action<Writer> write, Func<Supposition, bool> effect, Func<long, T> convert)
        {
            var promise = new Promise<T>();
            T result = default(T);
            Batch into = batch ?? new Batch();
            into.Add(kind, write);
            if (convert != null) into.Results.Add(number => result = convert(number));
            into.Finished += error => promise.Finish(result, error);
            if (effect != null && into.Error == null)
            {
                into.Effects.Add(effect);
                Errands.Suppose(effect);
            }
            if (batch == null) Send(into);
            return promise.Task;
        }

        /// <summary>Returns the request's id, or zero if it failed at once.</summary>
        internal long Send(Batch update)
        {
            update.Term = Term;
            var request = new OpenRequest { Type = FrameType.Update, Unconfirmed = update };
            request.Write = w =>
            {
                if (Error != null || update.Error != null) throw Error != null ? NotInRoom() : update.Error;
                w.Uint(Term).Uint(Round).Uint(update.Count).Raw(update.Ops.Read()).Uint(update.Needs.Count);
                foreach (long needed in update.Needs) w.Uint(needed);
            };
            request.Finish = (results, error) => Finish(update, request.Id, results, error);
            Client.Ask(request);
            return request.Id;
        }

        void Finish(Batch update, long id, Reader results, TandemException error)
        {
            if (error != null && id != 0) Errands.NoteRefusal(id);
            if (error != null && update.Errand == null)
            {
                if (id == 0) ReportRefusal(error);
                else RaiseRefused(error);
            }
            try
            {
                for (int i = 0, count = error == null ? results.Count() : 0; i < count && i < update.Results.Count; i++) update.Results[i](results.Int());
            }
            catch (TandemException malformed) { error = malformed; }
            update.Finished(error);
        }
    }
}
