using System;
using System.Collections.Generic;
using System.Linq;
using Tandem.Links;
using Tandem.Wire;

namespace Tandem.Sessions
{
    /// <summary>What the last Welcome said of the player and the deployment.</summary>
    sealed class Greeting
    {
        public string Account, Region;
        public readonly List<Region> Regions = new List<Region>();
    }

    // How a session gets its links: dialling, resuming, and moving between nodes.
    sealed partial class Session
    {
        // Two nodes whose directories lag can point at each other for a moment.
        const int PromptRedirects = 3, ResumeRetries = 2, MostFormer = 3;
        const long RedirectPause = 250 * Nanos.Milli, RedialPause = Nanos.Second;
        // The feature bit that asks for Nodes frames.
        const long HearsNodes = 1;

        readonly byte[] introduction, secret;
        ILink link;
        Dialer dialer;
        Address here, entry;
        // Nodes to ask if here does not answer. A Welcome during a deploy lacks those that are restarting, so some from earlier ones are kept.
        List<string> nodes = new List<string>(), former = new List<string>();
        Stats past;
        byte[] ticket;
        string token;
        long links, heardAt, redialAt, tenure, clockId;
        int redirects;
        bool welcomed, resumes, redirected;

        public Session(long now, INetwork network, string address, ClientOptions options, byte[] secret)
        {
            this.secret = secret;
            heardAt = polledAt = now;
            try
            {
                introduction = new Writer().Uint(HearsNodes).Text(string.IsNullOrEmpty(options.App) ? "demo" : options.App)
                    .Text(options.Version).Text(options.Name).Text(options.HostKey).Text(options.Identity).ToArray();
                Approach = new Approach(network, here = entry = new Address(address), options.Transport);
                SetToken(options.Token);
            }
            catch (TandemException refusal) { Fail(refusal); }
        }

        public Approach Approach { get; }
        public Greeting Greeting { get; private set; }
        public long Grace { get; set; } = 30 * Nanos.Second;

        /// <summary>Rises when the clock starts anew on another node's, which it does only outside a room.</summary>
        public int Era { get; private set; }

        public bool Reconnecting => Error == null && links > 0 && (link == null || dialer != null);
        public Stats Stats => (link == null ? past : link.Stats.After(past)).Timed(Clock);

        long GiveUpAt => heardAt + Patience + Grace;

        public void SetToken(string value)
        {
            Writer.Encode(value ?? "", ErrorCode.BadRequest);
            Approach?.Routes(here, !string.IsNullOrEmpty(value));
            token = value;
        }

        /// <summary>Breaks the link as a fault of the network would.</summary>
        public void Drop() => link?.Close(new TandemException(ErrorCode.Unreachable, "the connection was dropped"));

        // A silent link is kept while another is dialled, since a stalled network often comes back by itself.
        long Connect(long now)
        {
            if (welcomed) heardAt = link.HeardAt; // a node that only points the way is no sign that the session lives
            if (link != null && now < link.HeardAt + Patience)
            {
                StopDialling();
                return link.HeardAt + Patience;
            }
            if (dialer == null)
            {
                if (now < redialAt) return redialAt;
                dialer = new Dialer(Approach.Network, AllRoutes()) { Retries = links > 0 ? ResumeRetries : 0 };
                redialAt = now + RedialPause;
            }
            long deadline = dialer.Advance(now);
            if (!dialer.IsOver) return deadline;
            Dialer race = dialer;
            dialer = null;
            if (race.Winner != null) Adopt(now, race.Winner);
            else Lose(now, race.Error ?? new TandemException(ErrorCode.Unauthorized, "no node is verified, which the login token needs"));
            return now;
        }

        List<Route> AllRoutes()
        {
            var routes = new List<Route>();
            AddRoutes(routes, () => here);
            foreach (string node in nodes.Where(node => node != here.Text)) AddRoutes(routes, () => new Address(node));
            if (entry != here) AddRoutes(routes, () => entry);
            foreach (string node in former.Where(node => node != here.Text)) AddRoutes(routes, () => new Address(node));
            return routes;
        }

        void AddRoutes(List<Route> routes, Func<Address> address)
        {
            try { routes.AddRange(Approach.Routes(address(), !string.IsNullOrEmpty(token))); }
            catch (TandemException) { } // a node that this client cannot dial safely is passed over
        }

        void Lose(long now, TandemException error)
        {
            if (links > 0 && error.Code == ErrorCode.WrongKey && !Approach.First.IsPinned)
                Fail(new TandemException(ErrorCode.Expired, "the server has restarted, and this session is gone; connect again"));
            else if (links == 0 || error.Code != ErrorCode.Unreachable && error.Code != ErrorCode.LimitReached) Fail(error);
            else if (now >= GiveUpAt) Fail(new TandemException(ErrorCode.Unreachable, "the connection was lost, and could not be made again: " + error.Message));
        }

        void Adopt(long now, Route route)
        {
            DropLink();
            link = route.Link;
            here = route.Address;
            here.Key = link.Key ?? here.Key;
            var hello = new Writer();
            int frame = hello.Begin(FrameType.Hello);
            hello.Raw(introduction).Text(here.IsVerified(route.Transport) ? token : null).Time(now).Bytes(secret).Uint(++links).Flags(resumes).Uint(received).Uint(logStart)
                .Uint(tenure).Bytes(ticket).Uint(logStart + log.Count).Uint(asked).Uint(seated).End(frame);
            link.Write(hello.Read());
            foreach (byte[] unconfirmed in log) link.Write(new Reader(unconfirmed));
        }

        void DropLink()
        {
            if (link == null) return;
            Drop();
            past = link.Stats.After(past);
            link = null;
            welcomed = redirected = false;
            partial.Clear();
        }

        void StopDialling()
        {
            dialer?.Cancel();
            dialer = null;
        }

        void TakeWelcome(long now, Reader r)
        {
            r.Bits(); // features, none of which changes what this client sends
            long pinged = r.Time(), came = r.Time(), answered = r.Time();
            Limits = Limits.Read(ref r);
            long newTenure = (long)r.Bits(), newClock = (long)r.Bits();
            Learn(r.Texts());
            var greeting = new Greeting { Account = r.Text(), Region = r.Text() };
            for (int left = r.Count(); left > 0; left--) greeting.Regions.Add(new Region(r.Text(), r.Text()));

            if (tenure != 0 && newTenure != tenure) inbox.Add(FrameType.Redirect, new Reader(Array.Empty<byte>()));
            if (tenure != 0 && greeting.Region != Greeting.Region)
            {
                entry = here; // the region that it came from does not know the session
                former.Clear();
            }
            if (tenure != 0 && newClock != clockId)
            {
                Clock = new ServerClock();
                Era++;
            }
            if (links > 1) toldStatus = -1;
            Outbox.Resend(null);
            Clock.Observe(now, pinged, came, answered);
            Greeting = greeting;
            tenure = newTenure;
            clockId = newClock;
            ticket = null;
            redirects = 0;
            welcomed = resumes = true;
        }

        void Learn(List<string> named)
        {
            former = nodes.Concat(former).Except(named).Take(MostFormer).ToList();
            nodes = named;
        }

        void TakeRedirect(long now, Reader r)
        {
            bool fresh = r.Flags()[0];
            string address = r.Text();
            long taken = r.Uint();
            ticket = r.Bytes();
            if (fresh && (taken < logStart || !Confirm(taken))) throw Reader.Malformed();
            try
            {
                if (address.Length > 0) Approach.Routes(here = new Address(address), !string.IsNullOrEmpty(token));
            }
            catch (TandemException refusal) { throw new TandemException(ErrorCode.Unreachable, "the server sent this client to a node that it cannot dial: " + refusal.Message); }
            if (now >= GiveUpAt) throw new TandemException(ErrorCode.Unreachable, $"the session is on the node at {here.Keyless}, which does not answer");
            resumes &= !fresh;
            StopDialling();
            redialAt = ++redirects > PromptRedirects || address.Length == 0 ? now + RedirectPause : now;
            redirected = true;
            welcomed = false;
            link.Close(new TandemException(ErrorCode.Closed, "the client has gone to another node"));
        }
    }
}
