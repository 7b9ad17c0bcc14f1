using System.Collections.Generic;
using System.Collections.ObjectModel;

namespace Tandem
{
    /// <summary>A room's peers, players or objects, by rising id.</summary>
    sealed class Roster<T> where T : Member
    {
        readonly List<T> members = new List<T>();
        readonly Dictionary<long, T> byId = new Dictionary<long, T>();

        public Roster() { All = members.AsReadOnly(); }

        public ReadOnlyCollection<T> All { get; }

        public T this[long id] => byId.TryGetValue(id, out T member) ? member : null;

        public T Require(long id) => this[id] ?? throw Wire.Reader.Malformed();

        public T Add(T member)
        {
            if (member.Id == 0 || byId.ContainsKey(member.Id)) throw Wire.Reader.Malformed();
            int place = members.Count;
            while (place > 0 && members[place - 1].Id > member.Id) place--;
            members.Insert(place, byId[member.Id] = member);
            member.Exists = true;
            return member;
        }

        public void Remove(T member)
        {
            member.Exists = false;
            byId.Remove(member.Id);
            members.Remove(member);
        }

        /// <summary>Empties the roster and returns what it held, so that a snapshot can keep the game's references alive.</summary>
        public Dictionary<long, T> Empty()
        {
            var old = new Dictionary<long, T>(byId);
            foreach (T member in members) member.Exists = false;
            members.Clear();
            byId.Clear();
            return old;
        }
    }
}
