using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    // Entering rooms, and being removed from them.
    public sealed partial class Client
    {
        enum Mode { Join, JoinOrCreate, Create, QuickJoin }

        // Current is the room whose frames are being read, which may have been left. A join has its
        // room already, to hold the stream values that overtake the snapshot.
        Room current, joining;
        OpenRequest join;

        /// <summary>The room that the client is in, or null.</summary>
        public Room Room => current != null && current.Error == null ? current : null;

        bool InRoom => current != null && !current.HasEnded;

        /// <summary>Creates a room and enters it as its host. A room with no name is named by its join code.</summary>
        public Task<Room> Create(string name = null, RoomOptions options = null) => Enter(Mode.Create, name, options);

        /// <summary>Enters the room with this name or join code. Letter case, Unicode form and outer spaces do not count.</summary>
        public Task<Room> Join(string nameOrCode, RoomOptions options = null) => Enter(Mode.Join, nameOrCode, options);

        /// <summary>Enters the room with this name, and creates it if there is none. However many do so at once, there is one room.</summary>
        public Task<Room> JoinOrCreate(string name, RoomOptions options = null) => Enter(Mode.JoinOrCreate, name, options);

        /// <summary>Enters the fullest open room that has enough seats and passes the filter, or creates one.</summary>
        public Task<Room> QuickJoin(RoomOptions options = null) => Enter(Mode.QuickJoin, null, options);

        Task<Room> Enter(Mode mode, string name, RoomOptions options)
        {
            var promise = new Promise<Room>();
            if (joining != null) return promise.Failed(new TandemException(ErrorCode.BadRequest, "this client is joining a room already; wait for that to finish"));
            if (Room != null) return promise.Failed(new TandemException(ErrorCode.BadRequest, $"this client is in room \"{Room.Name}\"; leave it first"));
            Room room;
            byte[] fields = null;
            lock (Gate) joining = room = new Room(this, Session.BeginVisit());
            Ask(join = new OpenRequest
            {
                Type = FrameType.Join,
                Write = w => w.Uint(room.Visit).Uint((int)mode).Raw(fields = fields ?? (options ?? new RoomOptions()).Encode(name)),
                Finish = (_, error) =>
                {
                    joining = null;
                    promise.Finish(room, error ?? (room == current ? null : Reader.Malformed()));
                },
            });
            return promise.Task;
        }

        void Entered(Reader r)
        {
            if (joining == null || r.Uint() != join.Id || InRoom) throw Reader.Malformed();
            joining.Enter(r);
            current = joining;
            Answer(join.Id, default(Reader), null);
        }

        void Removed(Reader r)
        {
            long decided = r.Uint();
            TandemException error = r.Error();
            bool crashed = r.Left > 0 && r.Flags()[0];
            if (InRoom) current.End(error);
            else if (!crashed) throw Reader.Malformed();
            if (crashed && joining != null && join.Id <= decided && Open.Remove(join)) Ask(join);
            Abandon(decided, crashed);
        }
    }
}
