using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Follows a page of the room list, or fetches it once.</summary>
    sealed class ListWatch : IDisposable
    {
        readonly Client client;
        readonly ListOptions options;
        readonly bool live;
        readonly Action<Page> show;
        readonly Action<TandemException> failed;
        byte[] fields;
        List<Listing> rooms = new List<Listing>();
        long id, next;

        public ListWatch(Client client, ListOptions options, bool live, Action<Page> show, Action<TandemException> failed)
        {
            this.client = client;
            this.options = options ?? new ListOptions();
            this.live = live;
            this.show = show;
            this.failed = failed;
        }

        public ListWatch Start()
        {
            var request = new OpenRequest { Type = FrameType.List, Write = w => w.Raw(fields = fields ?? options.Encode(live)) };
            request.Finish = (_, error) =>
            {
                if (error != null && (request.Id == 0 || request.Id == id && client.Watches.ContainsKey(id))) Fail(error);
            };
            client.Ask(request);
            if ((id = request.Id) != 0) client.Watches[id] = this;
            return this;
        }

        public void Update(Reader r)
        {
            var fresh = new List<Listing>();
            next = r.Uint();
            for (int left = r.Count(); left > 0; left--) fresh.Add(Listing.Read(r.Nested(), rooms));
            rooms = fresh;
        }

        public void Show()
        {
            if (!live) client.Watches.Remove(id);
            try { show(new Page(rooms.AsReadOnly(), next)); }
            catch (Exception e) { client.Caught(e); }
        }

        public void Fail(TandemException error)
        {
            client.Watches.Remove(id);
            try { failed?.Invoke(error); }
            catch (Exception e) { client.Caught(e); }
        }

        public bool Stop()
        {
            if (!client.Watches.Remove(id)) return false;
            var w = new Writer();
            int frame = w.Begin(FrameType.Unwatch);
            lock (client.Gate) client.Session.Write(w.Uint(id).End(frame).ToArray()); // if it cannot be sent, pages come and are ignored
            return true;
        }

        public void Dispose() => Stop();
    }
}
