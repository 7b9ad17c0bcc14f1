using System;
using System.Collections.Generic;

namespace Tandem.Motion
{
    /// <summary>Holds calls until their objects are drawn at their moments. Those of one object keep their order.</summary>
    sealed class InStepQueue
    {
        // Beyond this the oldest are made early.
        const int MostWaiting = 4096;

        sealed class Call
        {
            public RoomObject Thing;
            public long Moment;
            public Action Action;
        }

        readonly List<Call> waiting = new List<Call>();
        readonly HashSet<RoomObject> held = new HashSet<RoomObject>();

        public void Add(RoomObject thing, long moment, Action action)
        {
            waiting.Add(new Call { Thing = thing, Moment = moment, Action = action });
            held.Add(thing);
        }

        public bool WaitsFor(RoomObject thing) => held.Contains(thing);
        public void Hurry() => waiting.ForEach(call => call.Moment = 0);

        public void Run(Func<RoomObject, long> shown)
        {
            if (waiting.Count == 0) return;
            held.Clear();
            for (int i = 0; i < waiting.Count; i++)
            {
                Call call = waiting[i];
                if (waiting.Count <= MostWaiting && (held.Contains(call.Thing) || call.Moment > Math.Max(shown(call.Thing), 0))) held.Add(call.Thing);
                else
                {
                    waiting.RemoveAt(i--);
                    try { call.Action(); }
                    catch (Exception e) { call.Thing.Room.Client.Caught(e); }
                }
            }
        }
    }
}
