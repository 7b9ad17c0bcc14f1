package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const mebibyte = 1 << 20

// A subject is a tandem serve of this checkout, in a scratch folder.
type subject struct {
	// address has the key, and hostPort does not.
	address, hostPort string
	token, folder     string
	process           *exec.Cmd
	// profiles, if set, is the folder that keeps heap profiles.
	profiles string
	// peak is the most resident memory since it was last reset.
	peak atomic.Int64
	// life ends, with the cause, when the server does.
	life context.Context
}

// startSubject runs a server that is killed if its resident memory passes memoryCap.
func startSubject(ctx context.Context, memoryCap int64, flags ...string) (*subject, error) {
	folder, err := os.MkdirTemp("", "tandem-strain-")
	if err != nil {
		return nil, err
	}
	s := &subject{token: rand.Text(), folder: folder}
	binary := filepath.Join(folder, "tandem")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "./cmd/tandem").CombinedOutput(); err != nil {
		return nil, errors.Join(fmt.Errorf("run this from the top of the checkout: %w: %s", err, out), os.RemoveAll(folder))
	}
	s.process = exec.Command(binary, append([]string{"serve", "--listen", "127.0.0.1:0", "--data", s.data(), "--log-level", "warn"}, flags...)...)
	s.process.Env = append(os.Environ(), "TANDEM_ADMIN_TOKEN="+s.token, fmt.Sprint("GOMEMLIMIT=", memoryCap*3/4))
	s.process.Stderr = os.Stderr
	out, err := s.process.StdoutPipe()
	if err == nil {
		err = s.process.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(folder))
	}
	if _, err := fmt.Fscanln(out, &s.address); err != nil {
		s.stop()
		return nil, fmt.Errorf("the server printed no address: %w", err)
	}
	s.hostPort, _, _ = strings.Cut(s.address, "#")
	life, end := context.WithCancelCause(ctx)
	s.life = life
	go func() { end(s.watchMemory(life, memoryCap)) }()
	return s, nil
}

func (s *subject) data() string { return filepath.Join(s.folder, "data") }

func (s *subject) watchMemory(ctx context.Context, memoryCap int64) error {
	for sleep(ctx, 20*time.Millisecond) {
		var mapped, resident int64
		statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", s.process.Process.Pid))
		if _, _ = fmt.Sscan(string(statm), &mapped, &resident); resident == 0 {
			return errors.New("the server has ended, or this is not Linux")
		}
		resident *= int64(os.Getpagesize())
		if s.peak.Store(max(s.peak.Load(), resident)); resident > memoryCap {
			return errors.Join(fmt.Errorf("the server passed its cap of %d MiB", memoryCap/mebibyte), s.process.Process.Kill())
		}
	}
	return ctx.Err()
}

func (s *subject) stop() {
	_ = s.process.Process.Kill() // it may have ended
	_ = s.process.Wait()
	_ = os.RemoveAll(s.folder)
}

func (s *subject) get(path string) (string, error) {
	request, err := http.NewRequestWithContext(s.life, http.MethodGet, "http://"+s.hostPort+path, nil)
	if err != nil {
		return "", err
	}
	request.Close = true
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", path, response.Status)
	}
	return string(body), err
}

// vitals are in MiB where they are sizes.
type vitals struct{ sessions, rooms, heap, resident, goroutines, files, disk float64 }

// vitals has the server collect its garbage first, so that heap is what is live.
func (s *subject) vitals() (vitals, error) {
	// A pool gives its buffers up only at a second collection.
	if _, err := s.get("/admin/debug/pprof/heap?gc=1"); err != nil {
		return vitals{}, err
	}
	profile, err := s.get("/admin/debug/pprof/heap?gc=1")
	if err == nil && s.profiles != "" {
		err = os.WriteFile(filepath.Join(s.profiles, time.Now().Format("heap-150405.pprof")), []byte(profile), 0o600)
	}
	if err != nil {
		return vitals{}, err
	}
	text, err := s.get("/admin/metrics")
	metric := map[string]float64{}
	for lines := bufio.NewScanner(strings.NewReader(text)); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), " ")
		metric[name], _ = strconv.ParseFloat(value, 64)
	}
	v := vitals{
		sessions: metric["tandem_sessions"], rooms: metric["tandem_rooms"], goroutines: metric["go_goroutines"], files: metric["process_open_fds"],
		heap: metric["go_memstats_heap_alloc_bytes"] / mebibyte, resident: metric["process_resident_memory_bytes"] / mebibyte,
		disk: s.diskMiB(),
	}
	return v, err
}

func (s *subject) diskMiB() (size float64) {
	_ = filepath.WalkDir(s.data(), func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil { // files come and go
			size += float64(info.Size()) / mebibyte
		}
		return nil
	})
	return size
}
