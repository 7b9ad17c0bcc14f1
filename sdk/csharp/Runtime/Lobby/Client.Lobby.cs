using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    // The room list.
    public sealed partial class Client
    {
        internal readonly SortedDictionary<long, ListWatch> Watches = new SortedDictionary<long, ListWatch>();

        /// <summary>Asks for one page of the room list.</summary>
        public Task<Page> List(ListOptions options = null)
        {
            var promise = new Promise<Page>();
            new ListWatch(this, options, false, page => promise.Finish(page, null), error => promise.Finish(null, error)).Start();
            return promise.Task;
        }

        /// <summary>
        /// Has show called with a page of the room list, and again whenever that changes, until the result is disposed.
        /// If the request fails or the connection ends, failed is called instead, once.
        /// </summary>
        public IDisposable WatchList(ListOptions options, Action<Page> show, Action<TandemException> failed = null) =>
            new ListWatch(this, options, true, show ?? throw new ArgumentNullException(nameof(show)), failed).Start();

        void Paged(Reader r)
        {
            long id = r.Uint();
            if (Watches.TryGetValue(id, out ListWatch watch)) watch.Update(r);
            if (Open.First?.Value.Id <= id) Answer(id, default(Reader), null);
            watch?.Show();
        }

        // Another node knows nothing of them.
        void RenewWatches()
        {
            foreach (ListWatch watch in Watches.Values.ToList())
                if (watch.Stop()) watch.Start();
        }
    }
}
