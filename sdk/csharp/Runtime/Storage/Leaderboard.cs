using System;
using System.Collections.Generic;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Which scores of a leaderboard are the better ones.</summary>
    public enum Direction
    {
        /// <summary>As for points.</summary>
        HigherWins,
        /// <summary>As for lap times.</summary>
        LowerWins,
    }

    /// <summary>Whose score is meant: a client's account, or a player in its room. Both convert to this.</summary>
    public readonly struct Entrant
    {
        internal readonly Client Client;
        internal readonly long PlayerId;

        Entrant(Client client, long playerId)
        {
            Client = client;
            PlayerId = playerId;
        }

        /// <summary>Stands for the client's account.</summary>
        public static implicit operator Entrant(Client client) => new Entrant(client ?? throw new ArgumentNullException(nameof(client)), 0);

        /// <summary>Stands for one of this peer's players, such as a guest on the couch.</summary>
        public static implicit operator Entrant(Player player) => new Entrant((player ?? throw new ArgumentNullException(nameof(player))).Room.Client, player.Id);
    }

    /// <summary>Declares a board of best scores. A time is given in seconds, as in the other SDKs.</summary>
    public sealed class Leaderboard
    {
        readonly string name;
        readonly Direction direction;

        /// <summary>Declares a board. It asks the server for nothing.</summary>
        public Leaderboard(string name, Direction direction = Direction.HigherWins)
        {
            this.name = name;
            this.direction = direction;
        }

        /// <summary>Submits a score, which is kept if it is the entrant's best. The ghost is any bytes to keep with it.</summary>
        public Task<Standing> Submit(Entrant who, double value, byte[] ghost = null) => who.Client.AskStore(FrameType.Submit,
            w => Board(w).Uint(who.PlayerId).Uint(who.Client.Room?.Term ?? 0).Double(value).Bytes(ghost),
            (ref Reader r) => new Standing { Improved = r.Flags()[0], Total = r.Small(), Best = new Score(r.Nested(), who.Client) });

        /// <summary>The best scores from an offset on. A count of zero is the server's limit.</summary>
        public Task<Ranking> Top(Entrant who, int offset = 0, int count = 0) => List(who, false, offset, count);

        /// <summary>The scores around the entrant's, or none if it has none.</summary>
        public Task<Ranking> Around(Entrant who, int count = 0) => List(who, true, 0, count);

        /// <summary>Fetches the bytes that were submitted with a score.</summary>
        public Task<byte[]> Ghost(Entrant who, Score of) => who.Client.AskStore(FrameType.FetchGhost, w => Board(w).Uint(of.Ghost), (ref Reader r) => r.Bytes());

        Writer Board(Writer w) => w.Text(name).Flags(direction == Direction.LowerWins);

        Task<Ranking> List(Entrant who, bool around, int offset, int count) => offset < 0 || count < 0
            ? new Promise<Ranking>().Failed(new TandemException(ErrorCode.BadRequest, $"the offset ({offset}) and the count ({count}) cannot be negative"))
            : who.Client.AskStore(FrameType.ListScores, w => Board(w).Flags(around).Uint(who.PlayerId).Uint(offset).Uint(count), (ref Reader r) =>
            {
                var scores = new List<Score>();
                var ranking = new Ranking { Total = r.Small(), Rank = r.Small(), Scores = scores };
                for (int left = r.Count(); left > 0; left--) scores.Add(new Score(r.Nested(), who.Client));
                return ranking;
            });
    }

    /// <summary>One entrant's best on a board.</summary>
    public sealed class Score
    {
        internal readonly long Ghost;

        internal Score(Reader r, Client client)
        {
            Rank = r.Small();
            Account = r.Text();
            r.Text(); // the guest
            Name = r.Text();
            Value = r.Double();
            Ghost = r.Uint();
            Mine = Account == client.Account;
        }

        /// <summary>1 for the best.</summary>
        public int Rank { get; }

        /// <summary>Whose it is.</summary>
        public string Account { get; }

        /// <summary>The name that it was submitted under.</summary>
        public string Name { get; }

        /// <summary>What was scored.</summary>
        public double Value { get; }

        /// <summary>Whether it is the asker's.</summary>
        public bool Mine { get; }

        /// <summary>Whether Leaderboard.Ghost has something to fetch.</summary>
        public bool HasGhost => Ghost != 0;
    }

    /// <summary>Where an entrant stands after a Submit.</summary>
    public sealed class Standing
    {
        /// <summary>The entrant's best score, which may be an earlier one.</summary>
        public Score Best { get; internal set; }

        /// <summary>Whether the submitted score is that best.</summary>
        public bool Improved { get; internal set; }

        /// <summary>How many scores the board has.</summary>
        public int Total { get; internal set; }
    }

    /// <summary>A part of a board, best first.</summary>
    public sealed class Ranking
    {
        /// <summary>The best first.</summary>
        public IReadOnlyList<Score> Scores { get; internal set; }

        /// <summary>That of the entrant who asked, or zero with no score.</summary>
        public int Rank { get; internal set; }

        /// <summary>How many scores the board has.</summary>
        public int Total { get; internal set; }
    }
}
