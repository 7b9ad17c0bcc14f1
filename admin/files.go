package admin

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tandem/tandem/internal/backup"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/recording"
)

// pieceBytes is how much of a recording one answer between nodes holds.
const pieceBytes = 512 << 10

type recordingRow struct {
	Node    string    `json:"node"`
	Name    string    `json:"name"`
	Bytes   int64     `json:"bytes"`
	Written time.Time `json:"written"`
}

func recordingOrder(a, b recordingRow) int {
	return cmp.Or(b.Written.Compare(a.Written), cmp.Compare(a.Name, b.Name))
}

func (s *service) recordings(ctx context.Context, q query) (any, error) {
	return mergePages(ctx, s, "recordings", q, recordingOrder), nil
}

func (s *service) recordingsHere(q query) (any, error) {
	entries, err := os.ReadDir(s.Recordings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var rows []recordingRow
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && isRecording(info.Name()) && q.selects(q["app"], info.Name()) {
			rows = append(rows, recordingRow{s.ID(), info.Name(), info.Size(), info.ModTime().UTC().Truncate(time.Second)})
		}
	}
	return firstRows(q, rows, recordingOrder), nil
}

func isRecording(name string) bool { return filepath.Ext(name) == recording.Extension }

func (s *service) recordingHere(q query) ([]byte, error) {
	file, err := os.OpenInRoot(s.Recordings, q["name"])
	if err == nil {
		defer file.Close()
	}
	if err != nil || !isRecording(q["name"]) {
		return nil, fault.New(fault.NotFound, "node %s has no recording %q", s.ID(), q["name"])
	}
	return io.ReadAll(io.NewSectionReader(file, int64(q.number("offset")), pieceBytes))
}

func (s *service) downloadRecording(w http.ResponseWriter, r *http.Request, q query) error {
	node, err := s.namedNode(q)
	if err != nil {
		return err
	}
	file := &download{w: w, name: q["name"]}
	for offset := int64(0); ; offset += pieceBytes {
		piece, err := ask[[]byte](r.Context(), s, node, "recording", query{"name": q["name"], "offset": strconv.FormatInt(offset, 10)})
		if err == nil {
			_, err = file.Write(piece)
		}
		if err != nil || len(piece) < pieceBytes {
			return file.end(err)
		}
	}
}

func (s *service) backup(w http.ResponseWriter, r *http.Request, _ query) error {
	s.Log.Info("an operator takes a backup", "from", s.Client(r).Addr())
	file := &download{w: w, name: time.Now().UTC().Format("tandem-20060102-150405.backup")}
	return file.end(backup.Write(r.Context(), s.Store, s.Key, file))
}
