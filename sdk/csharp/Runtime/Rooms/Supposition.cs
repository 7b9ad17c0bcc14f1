using System;
using System.Collections.Generic;
using System.Linq;

namespace Tandem
{
    /// <summary>
    /// Applies the host's unconfirmed ops to its copy of the room, as the server is expected to, and takes them back again.
    /// Each method reports whether its op would succeed. Ops that make objects or move their ownership are left out,
    /// since only the server knows the ids and generations.
    /// </summary>
    sealed class Supposition
    {
        readonly Room room;
        readonly Stack<Action> undo = new Stack<Action>();

        public Supposition(Room room) { this.room = room; }

        /// <summary>Applies all or none.</summary>
        public bool Apply(IEnumerable<Func<Supposition, bool>> effects)
        {
            int before = undo.Count;
            if (effects.All(effect => effect(this))) return true;
            TakeBack(before);
            return false;
        }

        public void TakeBack(int keep = 0)
        {
            while (undo.Count > keep) undo.Pop()();
        }

        public bool Write(IHolding holder, string key, Field field)
        {
            Field old = holder.Table[key];
            if (old.Counter && !field.Counter) field = old.With(field.Value);
            field.PerRound |= old.PerRound;
            return MayWrite(holder) && Set(holder, key, field);
        }

        public static bool Expect(IHolding holder, string key, Value expected, bool orAbsent) =>
            (holder as Member)?.Exists != false && (holder.Table[key].Value.Exists ? holder.Table[key].Value.Means(expected) : orAbsent);

        public bool Add(IHolding holder, string key, Field rules, long amount)
        {
            Field old = holder.Table[key];
            long n = 0;
            if (old.Value.Exists && !old.Value.TryGet(out n) || n + amount > n != amount > 0 || !MayWrite(holder) && !old.Shared) return false;
            rules.PerRound |= old.PerRound;
            return Set(holder, key, (old.Counter ? old : rules).With(Value.From(n + amount)));
        }

        public bool Stake(string key, Claim claim)
        {
            if (!claim.Player.Exists || room.ClaimTable.ContainsKey(key)) return false;
            room.ClaimTable[key] = claim;
            return Did(() => room.ClaimTable.Remove(key));
        }

        public bool Release(string key) =>
            room.ClaimTable.TryGetValue(key, out Claim claim) && room.ClaimTable.Remove(key) && Did(() => room.ClaimTable[key] = claim);

        public bool Lock(long id, bool locked)
        {
            RoomObject thing = room.GetObject(id);
            bool was = thing.Locked;
            if (thing.Mine) thing.Locked = locked;
            return thing.Mine && Did(() => thing.Locked = was);
        }

        public bool Despawn(long id) => room.GetObject(id).Mine && Remove(room.GetObject(id));

        public bool NextRound()
        {
            foreach (RoomObject thing in room.Objects.Where(o => o.PerRound).ToList()) Remove(thing);
            foreach (IHolding holder in room.Holders)
                foreach (string key in holder.Table.PerRoundKeys) Set(holder, key, default(Field));
            foreach (var claim in room.ClaimTable.Where(entry => entry.Value.PerRound).ToList()) Release(claim.Key);
            foreach (var placed in room.Placements.Where(entry => entry.Value.PerRound).ToList())
                if (room.Placements.Remove(placed.Key)) Did(() => room.Placements[placed.Key] = placed.Value);
            room.Round++;
            return Did(() => room.Round--);
        }

        static bool MayWrite(IHolding holder) => holder is RoomObject thing ? thing.Mine : (holder as Member)?.Exists != false;

        bool Set(IHolding holder, string key, Field field)
        {
            if (field.Counter && field.Value.Exists && !(field.Value.TryGet(out long n) && n >= field.Least && n <= field.Most)) return false;
            Field old = holder.Table[key];
            holder.Table[key] = field;
            return Did(() => holder.Table[key] = old);
        }

        bool Remove(RoomObject thing)
        {
            room.ObjectRoster.Remove(thing);
            return Did(() => room.ObjectRoster.Add(thing));
        }

        bool Did(Action takeBack)
        {
            undo.Push(takeBack);
            return true;
        }
    }
}
