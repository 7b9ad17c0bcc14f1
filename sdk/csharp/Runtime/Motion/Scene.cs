using System.Collections.Generic;
using System.Runtime.CompilerServices;

namespace Tandem.Motion
{
    /// <summary>What the Trackers of one room share: riders find carriers of any kind, and all that one peer owns is shown with one delay.</summary>
    sealed class Scene
    {
        /// <summary>This ends the search among carriers that ride on each other.</summary>
        public const int MostDepth = 8;

        static readonly ConditionalWeakTable<Room, Scene> OfRoom = new ConditionalWeakTable<Room, Scene>();

        public readonly List<Tracker> Trackers = new List<Tracker>();
        readonly Dictionary<long, Gauge> gauges = new Dictionary<long, Gauge>();
        int depth;

        Scene(Room room)
        {
            room.PeerLeft += (peer, _) => gauges.Remove(peer.Id);
            room.Reset += _ => gauges.Clear();
        }

        public static Scene Of(Room room) => OfRoom.GetValue(room, first => new Scene(first));

        public Gauge GaugeOf(long owner) => gauges.TryGetValue(owner, out Gauge gauge) ? gauge : gauges[owner] = new Gauge();

        /// <summary>It prefers the Tracker that shows objects in the way of the one that asks.</summary>
        public Tracked Find(long id, Tracker asker)
        {
            Tracked found = null;
            foreach (Tracker tracker in Trackers)
                if (tracker.ById.TryGetValue(id, out Tracked entry) && (found == null || tracker.Tuning.Predict == asker.Tuning.Predict)) found = entry;
            return found;
        }

        public Pose? CarrierPose(long id, Tracker asker)
        {
            Tracked carrier = depth < MostDepth ? Find(id, asker) : null;
            depth++;
            try { return carrier != null && carrier.Show(out Pose pose) ? pose : (Pose?)null; }
            finally { depth--; }
        }
    }
}
