using System;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Sessions;

namespace Tandem
{
    /// <summary>One deployment of the game's servers, with rooms of its own.</summary>
    public sealed class Region
    {
        internal Region(string name, string address)
        {
            Name = name;
            Address = address;
        }

        /// <summary>What the operator calls it, such as "eu".</summary>
        public string Name { get; }

        /// <summary>For <see cref="Client.Connect"/>.</summary>
        public string Address { get; }

        /// <summary>The round trip to it, unless there is an Error.</summary>
        public TimeSpan Ping { get; internal set; }

        /// <summary>Set if the region did not answer.</summary>
        public TandemException Error { get; internal set; }
    }

    /// <summary>Regions in the order of their pings, with those that did not answer last.</summary>
    public sealed class RegionCollection : ReadOnlyCollection<Region>
    {
        internal RegionCollection(IEnumerable<Region> regions) : base(regions.OrderBy(r => r.Error != null).ThenBy(r => r.Ping).ToList()) { }

        /// <summary>The region with this name, if it answered, and otherwise the best one.</summary>
        public Region Pick(string name = null) => this.FirstOrDefault(r => r.Name == name && r.Error == null) ?? this[0];
    }

    // Measuring regions.
    public sealed partial class Client
    {
        readonly List<Probe> probes = new List<Probe>();
        Promise<RegionCollection> survey;

        /// <summary>Measures the ping to each region that the server lists, all at once. A server that lists none is itself the only one.</summary>
        public Task<RegionCollection> Regions() => Error != null ? new Promise<RegionCollection>().Failed(Error) : (survey = survey ?? new Promise<RegionCollection>()).Task;

        long AdvanceProbes()
        {
            long deadline = Nanos.Never;
            foreach (Probe probe in probes)
            {
                if (Session.Error != null) probe.Stop(Session.Error);
                deadline = Math.Min(deadline, probe.Advance(Now));
            }
            return deadline;
        }

        void PollSurvey()
        {
            if (survey == null || greeting == null) return;
            lock (Gate)
            {
                if (probes.Count == 0)
                    foreach (Region listed in greeting.Regions) probes.Add(new Probe(Now, Session.Approach, new Region(listed.Name, listed.Address)));
                if (probes.Exists(probe => !probe.IsOver)) return;
            }
            EndSurvey(null);
        }

        void EndSurvey(TandemException error)
        {
            Promise<RegionCollection> ended = survey;
            List<Region> regions = probes.ConvertAll(probe => probe.Region);
            if (regions.Count == 0 && error == null) regions.Add(new Region(Region, Session.Approach.First.Text) { Ping = Stats.RoundTrip });
            lock (Gate) probes.Clear();
            survey = null;
            ended?.Finish(new RegionCollection(regions), error);
        }
    }
}
