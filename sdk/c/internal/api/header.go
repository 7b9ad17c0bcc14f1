// Code generated from tandem.h by internal/glue. DO NOT EDIT.

package api

import "time"

const (
	StatusOK             Status = 0
	StatusNone           Status = 1
	StatusBadHandle      Status = 2
	StatusBusy           Status = 3
	StatusInternal       Status = 4
	StatusBadRequest     Status = 10
	StatusBadValue       Status = 11
	StatusBanned         Status = 12
	StatusClosed         Status = 13
	StatusConflict       Status = 14
	StatusExpired        Status = 15
	StatusKicked         Status = 16
	StatusLimitReached   Status = 17
	StatusNotFound       Status = 18
	StatusNotHost        Status = 19
	StatusNotInRoom      Status = 20
	StatusNotOwner       Status = 21
	StatusOldRound       Status = 22
	StatusOutOfRange     Status = 23
	StatusOutcomeUnknown Status = 24
	StatusProtocolError  Status = 25
	StatusRoomClosed     Status = 26
	StatusRoomExists     Status = 27
	StatusRoomFull       Status = 28
	StatusRoomNotFound   Status = 29
	StatusTaken          Status = 30
	StatusTooLarge       Status = 31
	StatusUnauthorized   Status = 32
	StatusUnavailable    Status = 33
	StatusUnreachable    Status = 34
	StatusWrongKey       Status = 35
	StatusWrongPassword  Status = 36
	StatusWrongProtocol  Status = 37
	StatusWrongVersion   Status = 38
	StatusUnknown        Status = 99
	ValueNone                   = 0
	ValueNull                   = 1
	ValueBool                   = 2
	ValueInteger                = 3
	ValueNumber                 = 4
	ValueText                   = 5
	ValueBytes                  = 6
	ValueCBOR                   = 7
	ValueJSON                   = 8
	BestTransport               = 0
	UDPOnly                     = 1
	WebsocketOnly               = 2
	IdentitySize                = 64
	EventConnected              = 1
	EventDisconnected           = 2
	EventDone                   = 3
	EventRefused                = 4
	EventJoined                 = 5
	EventClosed                 = 6
	EventReset                  = 7
	EventPeerJoined             = 8
	EventPeerLeft               = 9
	EventPeerAway               = 10
	EventPeerBack               = 11
	EventPlayerJoined           = 12
	EventPlayerLeft             = 13
	EventHostChanged            = 14
	EventPropertyChanged        = 15
	EventClaimed                = 16
	EventReleased               = 17
	EventReceived               = 18
	EventSpawned                = 19
	EventDespawned              = 20
	EventOwnerChanged           = 21
	EventLockChanged            = 22
	EventZoneChanged            = 23
	EventSightChanged           = 24
	EventStreamed               = 25
	EventRoundStarted           = 26
	EventSettingsChanged        = 27
	EventBadValue               = 28
	EventRooms                  = 29
	EventStep                   = 30
	EventInStep                 = 31
	EventPhase                  = 32
	AppointPlayer               = 0
	WaitForHost                 = 1
	CloseRoom                   = 2
	Room                        = 0
	PerRound                    = 1
	Listed                      = 2
	Shared                      = 4
	Held                        = 8
	Unreliable                  = 16
	ToOthers                    = 0
	ToAll                       = 1
	ToHost                      = 2
	ToOwner                     = 3
	ToPeers                     = 4
	ToZone                      = 5
	MaxFields                   = 64
	FieldFloat                  = 0
	FieldInteger                = 1
	FieldBool                   = 2
	RoleNone                    = 0
	RoleX                       = 1
	RoleY                       = 2
	RoleZ                       = 3
	RoleVelocityX               = 4
	RoleVelocityY               = 5
	RoleVelocityZ               = 6
	RoleRotationX               = 7
	RoleRotationY               = 8
	RoleRotationZ               = 9
	RoleRotationW               = 10
	RoleAngle                   = 11
	RoleAnimation               = 12
	RoleTeleport                = 13
	KeySize                     = 44
	MaxDatagram                 = 65536
	MaxFresh                    = 1000
)

var statusNames = map[Status]string{
	0:  "ok",
	1:  "none",
	2:  "bad_handle",
	3:  "busy",
	4:  "internal",
	10: "bad_request",
	11: "bad_value",
	12: "banned",
	13: "closed",
	14: "conflict",
	15: "expired",
	16: "kicked",
	17: "limit_reached",
	18: "not_found",
	19: "not_host",
	20: "not_in_room",
	21: "not_owner",
	22: "old_round",
	23: "out_of_range",
	24: "outcome_unknown",
	25: "protocol_error",
	26: "room_closed",
	27: "room_exists",
	28: "room_full",
	29: "room_not_found",
	30: "taken",
	31: "too_large",
	32: "unauthorized",
	33: "unavailable",
	34: "unreachable",
	35: "wrong_key",
	36: "wrong_password",
	37: "wrong_protocol",
	38: "wrong_version",
	99: "unknown",
}

type Value struct {
	Type    int     `c:"type"`
	Integer int64   `c:"integer"`
	Number  float64 `c:"number"`
	Data    []byte  `c:"data"`
}

type Options struct {
	App          string `c:"app"`
	Version      string `c:"version"`
	Name         string `c:"name"`
	Identity     string `c:"identity"`
	Token        string `c:"token"`
	HostKey      string `c:"host_key"`
	Transport    int    `c:"transport"`
	StreamEvents bool   `c:"stream_events"`
	DirectPaths  bool   `c:"direct_paths"`
}

type Connection struct {
	Connected           bool          `c:"connected"`
	Reconnecting        bool          `c:"reconnecting"`
	Account             string        `c:"account"`
	Region              string        `c:"region"`
	Transport           string        `c:"transport"`
	RoundTrip           time.Duration `c:"round_trip"`
	Jitter              time.Duration `c:"jitter"`
	Loss                float64       `c:"loss"`
	BytesSent           uint64        `c:"bytes_sent"`
	BytesReceived       uint64        `c:"bytes_received"`
	PacketsSent         uint64        `c:"packets_sent"`
	PacketsReceived     uint64        `c:"packets_received"`
	Dropped             uint64        `c:"dropped"`
	DirectPeers         int           `c:"direct_peers"`
	DirectBytesSent     uint64        `c:"direct_bytes_sent"`
	DirectBytesReceived uint64        `c:"direct_bytes_received"`
}

type Property struct {
	Key   string `c:"key"`
	Value Value  `c:"value"`
	Flags uint32 `c:"flags"`
}

type Listing struct {
	Name        string     `c:"name"`
	Code        string     `c:"code"`
	Players     int        `c:"players"`
	MaxPlayers  int        `c:"max_players"`
	Closed      bool       `c:"closed"`
	HasPassword bool       `c:"has_password"`
	Properties  []Property `c:"properties"`
}

type SaveInfo struct {
	Slot    string  `c:"slot"`
	Version string  `c:"version"`
	When    float64 `c:"when"`
	Bytes   int     `c:"bytes"`
}

type Score struct {
	Rank    int     `c:"rank"`
	Name    string  `c:"name"`
	Account string  `c:"account"`
	Value   float64 `c:"value"`
	Mine    bool    `c:"mine"`
	Ghost   uint64  `c:"ghost"`
}

type Region struct {
	Name    string        `c:"name"`
	Address string        `c:"address"`
	Ping    time.Duration `c:"ping"`
	Status  Status        `c:"status"`
}

type Event struct {
	Type       int           `c:"type"`
	Status     Status        `c:"status"`
	Detail     string        `c:"detail"`
	Limit      string        `c:"limit"`
	Request    uint64        `c:"request"`
	Handle     Handle        `c:"handle"`
	Peer       uint64        `c:"peer"`
	Player     uint64        `c:"player"`
	Object     uint64        `c:"object"`
	Name       string        `c:"name"`
	Value      Value         `c:"value"`
	Number     int64         `c:"number"`
	Time       time.Duration `c:"time"`
	CatchingUp bool          `c:"catching_up"`
	ToHost     bool          `c:"to_host"`
	Kicked     bool          `c:"kicked"`
	Crashed    bool          `c:"crashed"`
	Improved   bool          `c:"improved"`
	Rank       int           `c:"rank"`
	Total      int           `c:"total"`
	Next       uint64        `c:"next"`
	Rooms      []Listing     `c:"rooms"`
	Saves      []SaveInfo    `c:"saves"`
	Scores     []Score       `c:"scores"`
	Regions    []Region      `c:"regions"`
	Body       []float64     `c:"body"`
	Input      []float64     `c:"input"`
}

type Condition struct {
	Key   string  `c:"key"`
	Equal Value   `c:"equal"`
	Least float64 `c:"least"`
	Most  float64 `c:"most"`
}

type RoomOptions struct {
	Players      []string      `c:"players"`
	Spectator    bool          `c:"spectator"`
	Headless     bool          `c:"headless"`
	Password     string        `c:"password"`
	Filter       []Condition   `c:"filter"`
	Load         string        `c:"load"`
	Saved        Value         `c:"saved"`
	MaxPlayers   int           `c:"max_players"`
	Hidden       bool          `c:"hidden"`
	AnyoneWrites bool          `c:"anyone_writes"`
	With         []Property    `c:"with"`
	SendRate     int           `c:"send_rate"`
	NoBeat       bool          `c:"no_beat"`
	Grace        time.Duration `c:"grace"`
	Linger       time.Duration `c:"linger"`
	HostLoss     int           `c:"host_loss"`
	Record       bool          `c:"record"`
	DirectPaths  bool          `c:"direct_paths"`
}

type ListOptions struct {
	Filter   []Condition `c:"filter"`
	Joinable bool        `c:"joinable"`
	PageSize int         `c:"page_size"`
	After    uint64      `c:"after"`
}

type RoomInfo struct {
	Name        string `c:"name"`
	Code        string `c:"code"`
	Created     bool   `c:"created"`
	Self        uint64 `c:"self"`
	Me          uint64 `c:"me"`
	Host        uint64 `c:"host"`
	IsHost      bool   `c:"is_host"`
	Round       int    `c:"round"`
	MaxPlayers  int    `c:"max_players"`
	Hidden      bool   `c:"hidden"`
	Closed      bool   `c:"closed"`
	HasPassword bool   `c:"has_password"`
}

type PeerInfo struct {
	Name            string        `c:"name"`
	Account         string        `c:"account"`
	Away            bool          `c:"away"`
	Headless        bool          `c:"headless"`
	Players         []uint64      `c:"players"`
	Direct          bool          `c:"direct"`
	DirectRoundTrip time.Duration `c:"direct_round_trip"`
}

type PlayerInfo struct {
	Name string `c:"name"`
	Peer uint64 `c:"peer"`
	Mine bool   `c:"mine"`
}

type ObjectInfo struct {
	Kind       string        `c:"kind"`
	Key        string        `c:"key"`
	Zone       string        `c:"zone"`
	Owner      uint64        `c:"owner"`
	Mine       bool          `c:"mine"`
	ForHost    bool          `c:"for_host"`
	Locked     bool          `c:"locked"`
	InSight    bool          `c:"in_sight"`
	Stream     Value         `c:"stream"`
	StreamTime time.Duration `c:"stream_time"`
}

type Ids struct {
	Items []uint64 `c:"items"`
}

type Properties struct {
	Items []Property `c:"items"`
}

type SendOptions struct {
	To     int      `c:"to"`
	Peers  []uint64 `c:"peers"`
	Zone   string   `c:"zone"`
	Object uint64   `c:"object"`
	Flags  uint32   `c:"flags"`
}

type SpawnOptions struct {
	With     []Property `c:"with"`
	Stream   Value      `c:"stream"`
	Key      string     `c:"key"`
	Zone     string     `c:"zone"`
	ForHost  bool       `c:"for_host"`
	Keep     bool       `c:"keep"`
	Locked   bool       `c:"locked"`
	PerRound bool       `c:"per_round"`
}

type Board struct {
	Name      string `c:"name"`
	LowerWins bool   `c:"lower_wins"`
	Player    uint64 `c:"player"`
}

type Vec3 struct {
	X float64 `c:"x"`
	Y float64 `c:"y"`
	Z float64 `c:"z"`
}

type Quat struct {
	X float64 `c:"x"`
	Y float64 `c:"y"`
	Z float64 `c:"z"`
	W float64 `c:"w"`
}

type Pose struct {
	Position       Vec3          `c:"position"`
	Rotation       Quat          `c:"rotation"`
	Velocity       Vec3          `c:"velocity"`
	Animation      int           `c:"animation"`
	AnimationTime  time.Duration `c:"animation_time"`
	AnimationSpeed float64       `c:"animation_speed"`
	Teleport       bool          `c:"teleport"`
	Carrier        uint64        `c:"carrier"`
	Numbers        []float64     `c:"numbers"`
	Data           []byte        `c:"data"`
	Time           time.Duration `c:"time"`
}

type TrackOptions struct {
	Predict   bool          `c:"predict"`
	Delay     time.Duration `c:"delay"`
	Precision float64       `c:"precision"`
	TopSpeed  float64       `c:"top_speed"`
	Limit     time.Duration `c:"limit"`
	Fade      time.Duration `c:"fade"`
	Tolerance float64       `c:"tolerance"`
	Tick      time.Duration `c:"tick"`
}

type Field struct {
	Type  int     `c:"type"`
	Role  int     `c:"role"`
	Step  float64 `c:"step"`
	Least float64 `c:"least"`
	Most  float64 `c:"most"`
}

type Rules struct {
	Body      []Field       `c:"body"`
	Input     []Field       `c:"input"`
	Tick      time.Duration `c:"tick"`
	Heartbeat time.Duration `c:"heartbeat"`
	Delay     time.Duration `c:"delay"`
	Fade      time.Duration `c:"fade"`
}

type Numbers struct {
	Items []float64 `c:"items"`
}

type GhostInfo struct {
	Label    string        `c:"label"`
	Duration time.Duration `c:"duration"`
}

type Step struct {
	Phase            string        `c:"phase"`
	Limit            time.Duration `c:"limit"`
	UntilReady       bool          `c:"until_ready"`
	Scored           bool          `c:"scored"`
	UntilReported    bool          `c:"until_reported"`
	LateJoinersWatch bool          `c:"late_joiners_watch"`
}

type MatchOptions struct {
	Round      []Step        `c:"round"`
	Rounds     int           `c:"rounds"`
	Levels     []string      `c:"levels"`
	MinPlayers int           `c:"min_players"`
	LobbyLimit time.Duration `c:"lobby_limit"`
	Teams      int           `c:"teams"`
	LowerWins  bool          `c:"lower_wins"`
	KeepLast   bool          `c:"keep_last"`
	Points     []int         `c:"points"`
}

type MatchState struct {
	Phase     string        `c:"phase"`
	Level     string        `c:"level"`
	Round     int           `c:"round"`
	Started   time.Duration `c:"started"`
	Deadline  time.Duration `c:"deadline"`
	Remaining time.Duration `c:"remaining"`
}

type Standing struct {
	Player    uint64  `c:"player"`
	Team      int     `c:"team"`
	Rank      int     `c:"rank"`
	Result    float64 `c:"result"`
	Gained    int     `c:"gained"`
	Overall   int     `c:"overall"`
	Points    int     `c:"points"`
	Ready     bool    `c:"ready"`
	TakesPart bool    `c:"takes_part"`
	CanReport bool    `c:"can_report"`
}

type Standings struct {
	Items []Standing `c:"items"`
}

type ServerOptions struct {
	Listen        string `c:"listen"`
	Data          string `c:"data"`
	PublicAddress string `c:"public_address"`
	Loops         int    `c:"loops"`
	LANName       string `c:"lan_name"`
	LANApp        string `c:"lan_app"`
	LANVersion    string `c:"lan_version"`
	LANPort       int    `c:"lan_port"`
}

type FinderOptions struct {
	App     string   `c:"app"`
	Version string   `c:"version"`
	Port    int      `c:"port"`
	Hosts   []string `c:"hosts"`
}

type Found struct {
	Name         string        `c:"name"`
	Address      string        `c:"address"`
	App          string        `c:"app"`
	Version      string        `c:"version"`
	OtherVersion bool          `c:"other_version"`
	Rooms        int           `c:"rooms"`
	Players      int           `c:"players"`
	Ping         time.Duration `c:"ping"`
}

type LinkStats struct {
	Silence         time.Duration `c:"silence"`
	RoundTrip       time.Duration `c:"round_trip"`
	Jitter          time.Duration `c:"jitter"`
	Loss            float64       `c:"loss"`
	BytesSent       uint64        `c:"bytes_sent"`
	BytesReceived   uint64        `c:"bytes_received"`
	PacketsSent     uint64        `c:"packets_sent"`
	PacketsReceived uint64        `c:"packets_received"`
	Dropped         uint64        `c:"dropped"`
	Unsent          uint64        `c:"unsent"`
	Unacked         uint64        `c:"unacked"`
}

// functions lists what FlatCall can call: all that take no buffer.
func functions() map[string]any {
	return map[string]any{
		"live_handles":        LiveHandles,
		"value_to_json":       ValueToJSON,
		"value_field":         ValueField,
		"value_item":          ValueItem,
		"connect":             Connect,
		"close":               Close,
		"flush":               Flush,
		"wait":                Wait,
		"pause":               Pause,
		"unpause":             Unpause,
		"reconnect":           Reconnect,
		"set_token":           SetToken,
		"simulate_link":       SimulateLink,
		"get_connection":      GetConnection,
		"new_identity":        NewIdentity,
		"load_identity":       LoadIdentity,
		"poll":                Poll,
		"join":                Join,
		"create":              Create,
		"join_or_create":      JoinOrCreate,
		"quick_join":          QuickJoin,
		"leave":               Leave,
		"list":                List,
		"watch_list":          WatchList,
		"watch_close":         WatchClose,
		"regions":             Regions,
		"get_room":            GetRoom,
		"get_peer":            GetPeer,
		"get_player":          GetPlayer,
		"get_object":          GetObject,
		"get_peers":           GetPeers,
		"get_players":         GetPlayers,
		"get_objects":         GetObjects,
		"get_placed":          GetPlaced,
		"get":                 Get,
		"get_properties":      GetProperties,
		"get_claimant":        GetClaimant,
		"get_claims":          GetClaims,
		"get_time":            GetTime,
		"update_begin":        UpdateBegin,
		"update_commit":       UpdateCommit,
		"update_cancel":       UpdateCancel,
		"set":                 Set,
		"delete":              Delete,
		"expect":              Expect,
		"add":                 Add,
		"claim":               Claim,
		"release":             Release,
		"add_player":          AddPlayer,
		"remove_player":       RemovePlayer,
		"send":                Send,
		"spawn":               Spawn,
		"despawn":             Despawn,
		"take":                Take,
		"give":                Give,
		"set_locked":          SetLocked,
		"set_zone":            SetZone,
		"set_stream":          SetStream,
		"watch_zones":         WatchZones,
		"watch_all_zones":     WatchAllZones,
		"next_round":          NextRound,
		"kick":                Kick,
		"hand_over":           HandOver,
		"set_max_players":     SetMaxPlayers,
		"set_hidden":          SetHidden,
		"set_closed":          SetClosed,
		"set_password":        SetPassword,
		"save":                Save,
		"export":              Export,
		"saves":               Saves,
		"export_save":         ExportSave,
		"delete_save":         DeleteSave,
		"board_submit":        BoardSubmit,
		"board_top":           BoardTop,
		"board_around":        BoardAround,
		"board_ghost":         BoardGhost,
		"track":               Track,
		"tracker_close":       TrackerClose,
		"tracker_set":         TrackerSet,
		"tracker_get":         TrackerGet,
		"tracker_get_objects": TrackerGetObjects,
		"tracker_in_step":     TrackerInStep,
		"sync_inputs":         SyncInputs,
		"inputs_close":        InputsClose,
		"inputs_stepped":      InputsStepped,
		"inputs_set":          InputsSet,
		"inputs_set_body":     InputsSetBody,
		"inputs_teleport":     InputsTeleport,
		"inputs_step":         InputsStep,
		"inputs_get":          InputsGet,
		"inputs_get_body":     InputsGetBody,
		"inputs_in_step":      InputsInStep,
		"ghost_new":           GhostNew,
		"ghost_parse":         GhostParse,
		"ghost_load":          GhostLoad,
		"ghost_close":         GhostClose,
		"ghost_add":           GhostAdd,
		"ghost_at":            GhostAt,
		"ghost_teleported":    GhostTeleported,
		"ghost_get_info":      GhostGetInfo,
		"ghost_get_bytes":     GhostGetBytes,
		"ghost_save":          GhostSave,
		"match_new":           MatchNew,
		"match_get_state":     MatchGetState,
		"match_get_standings": MatchGetStandings,
		"match_set_ready":     MatchSetReady,
		"match_report":        MatchReport,
		"match_set_team":      MatchSetTeam,
		"match_next":          MatchNext,
		"match_jump":          MatchJump,
		"match_start_round":   MatchStartRound,
		"server_start":        ServerStart,
		"server_address":      ServerAddress,
		"server_connect":      ServerConnect,
		"server_close":        ServerClose,
		"finder_start":        FinderStart,
		"finder_poll":         FinderPoll,
		"finder_get":          FinderGet,
		"finder_state":        FinderState,
		"finder_close":        FinderClose,
		"link_dial":           LinkDial,
		"link_state":          LinkState,
		"link_key":            LinkKey,
		"link_write":          LinkWrite,
		"link_send":           LinkSend,
		"link_send_fresh":     LinkSendFresh,
		"link_next_lost":      LinkNextLost,
		"link_flush":          LinkFlush,
		"link_wait":           LinkWait,
		"link_get_stats":      LinkGetStats,
		"link_close":          LinkClose,
	}
}
