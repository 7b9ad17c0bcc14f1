using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>A reliable message to the host.</summary>
    sealed class Errand
    {
        public long Number, Update;
        public ReceivedMessage Message;
        public bool PerRound, Void;

        /// <summary>One whose update the server keeps refusing, though it looked right here, is given up in the end.</summary>
        public int RunsLeft = 3;
        public TandemException Refusal;

        /// <summary>The updates that its last run read through. It is blameless once one of them has failed.</summary>
        public List<long> Needs;
        public bool Blameless;
    }

    /// <summary>Runs each errand's handlers inside an update that also marks it, on top of the updates that are not confirmed yet.</summary>
    sealed class Errands
    {
        // This bounds the updates that each handler has to read through.
        const int MostOpen = 128;

        readonly Room room;
        // Open ones await an answer. Refused ones are run again, ahead of the waiting ones, once nothing is open.
        readonly List<Errand> open = new List<Errand>(), refused = new List<Errand>(), waiting = new List<Errand>();
        Supposition supposition;
        // Set once a handler has asked for something that cannot succeed.
        bool doubted;

        public Errands(Room room) { this.room = room; }

        public void Add(Errand errand)
        {
            // A Reset may bring back one that is still open.
            if (room.IsHost && !open.Exists(other => other.Number == errand.Number)) waiting.Add(errand);
            Run();
        }

        /// <summary>Forgets the errands that the server has taken back.</summary>
        public void Drop(Predicate<Errand> gone)
        {
            foreach (List<Errand> list in new[] { open, refused, waiting }) list.RemoveAll(errand => errand.Void = gone(errand));
        }

        /// <summary>After a Reset the server gives its errands again, but has yet to decide the runs under way.</summary>
        public void DropAllButOpen() => Drop(errand => !open.Contains(errand));

        public void NoteRefusal(long update)
        {
            foreach (Errand errand in open) errand.Blameless |= errand.Needs.Contains(update);
        }

        /// <summary>Lets the rest of a handler read what it has just asked for.</summary>
        public void Suppose(Func<Supposition, bool> effect) => doubted |= supposition?.Apply(new[] { effect }) == false;

        public void Run()
        {
            if (open.Count == 0)
            {
                waiting.InsertRange(0, refused);
                refused.Clear();
            }
            while (waiting.Count > 0 && refused.Count == 0 && open.Count < MostOpen && room.Error == null && supposition == null)
            {
                Errand next = waiting[0];
                waiting.RemoveAt(0);
                RunOne(next);
            }
        }

        void RunOne(Errand errand)
        {
            var batch = new Batch { Errand = errand };
            batch.Add(OpKind.Handled, w => w.Uint(errand.Number));
            doubted = false;
            if (errand.RunsLeft > 0) Transact(batch, errand.Message);
            // An update that fails before it is even sent would fail the same way again.
            bool hopeless = true, wasDoubted = doubted;
            batch.Finished += error => Answered(errand, error, hopeless);
            errand.Needs = batch.Needs;
            errand.Blameless = false;
            open.Add(errand);
            errand.Update = room.Send(batch);
            hopeless = wasDoubted;
        }

        void Transact(Batch batch, ReceivedMessage message)
        {
            supposition = new Supposition(room);
            foreach (OpenRequest request in room.Client.Open)
            {
                Batch earlier = request.Unconfirmed;
                bool needed = earlier?.Term == room.Term && (earlier.Errand != null ? !earlier.Errand.Void : earlier.Effects.Count > 0);
                if (needed && supposition.Apply(earlier.Effects)) batch.Needs.Add(request.Id);
            }
            room.Collect(batch, () =>
            {
                if (!room.RaiseReceived(message)) batch.Error = new TandemException(ErrorCode.BadRequest, $"a handler of \"{message.Name}\" threw, so its changes are dropped");
            });
            supposition.TakeBack();
            supposition = null;
        }

        void Answered(Errand errand, TandemException error, bool hopeless)
        {
            if (errand.Void) return;
            open.Remove(errand);
            if (error == null)
            {
                if (errand.RunsLeft == 0) room.RaiseRefused(errand.Refusal);
                return;
            }
            if (!errand.Blameless && error.Limit != room.Client.Session.Limits.SendQueueBytes.Name)
            {
                if (errand.RunsLeft == 0 && error.Code == ErrorCode.NotFound) return; // a run from before a Reset has marked it
                if (errand.RunsLeft > 0) errand.Refusal = error;
                errand.RunsLeft = hopeless ? 0 : Math.Max(errand.RunsLeft - 1, 0);
            }
            refused.Add(errand);
            refused.Sort((a, b) => a.Number.CompareTo(b.Number));
        }
    }
}
