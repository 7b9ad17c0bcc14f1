package natsstore

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

const (
	asVictim   = "TANDEM_TEST_AS_VICTIM"
	victimData = "TANDEM_TEST_VICTIM_DATA"
)

// victims are what a process does with an embedded store until it is killed.
var victims = map[string]func(context.Context, *natsStore){"write": writeForEver, "delete": deleteAndOutliveTheMarker}

func TestMain(m *testing.M) {
	if victim := victims[os.Getenv(asVictim)]; victim != nil {
		s, err := open(context.Background(), Options{Data: os.Getenv(victimData)})
		must(err)
		go victim(context.Background(), s)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

// kills is how often a test kills something: TANDEM_KILLS, or else a few times.
func kills(few int) int {
	if count, err := strconv.Atoi(os.Getenv("TANDEM_KILLS")); err == nil {
		return count
	}
	return few
}

func startVictim(t *testing.T, name, data string) (lines *bufio.Scanner, kill func()) {
	t.Helper()
	self, err := os.Executable()
	storetest.Want(t, err, nil)
	victim := exec.Command(self)
	victim.Env, victim.Stderr = append(os.Environ(), asVictim+"="+name, victimData+"="+data), os.Stderr
	_, _ = victim.StdinPipe()
	out, _ := victim.StdoutPipe()
	storetest.Want(t, victim.Start(), nil)
	kill = func() { _ = victim.Process.Kill() }
	t.Cleanup(func() { kill(); _ = victim.Wait() })
	lines = bufio.NewScanner(out)
	if !lines.Scan() {
		t.Fatal("the process ended by itself")
	}
	return lines, kill
}

// reopened waits for the system to drop a killed process's lock.
func reopened(t *testing.T, data string) *natsStore {
	t.Helper()
	for {
		s, err := open(t.Context(), Options{Data: data})
		if !errors.Is(err, ErrInUse) {
			storetest.Want(t, err, nil)
			t.Cleanup(func() { s.Close() })
			return s
		}
		time.Sleep(time.Millisecond)
	}
}

var writerSizes = []int{10, 1000, 2000, 2*chunkSize + 1}

// nthValue differs in every chunk from the one before it.
func nthValue(writer, n int) []byte {
	return append(fmt.Appendf(nil, "%d ", n), storetest.Noise(byte(n), writerSizes[writer])...)
}

func storedCount(ctx context.Context, s *natsStore, writer int) (n int, entry store.Entry, err error) {
	entry, err = s.Get(ctx, store.Saves, store.Key(strconv.Itoa(writer)))
	if errors.Is(err, store.ErrNotFound) {
		return 0, entry, nil
	} else if err == nil {
		_, err = fmt.Fscan(bytes.NewReader(entry.Value), &n)
	}
	return n, entry, err
}

func writeForEver(ctx context.Context, s *natsStore) {
	fmt.Println("open")
	for writer := range writerSizes {
		go func() {
			n, entry, err := storedCount(ctx, s, writer)
			for must(err); ; fmt.Println(writer, n) {
				n++
				entry.Revision, err = s.Put(ctx, store.Saves, store.Key(strconv.Itoa(writer)), nthValue(writer, n), entry.Revision)
				must(err)
			}
		}()
	}
}

func TestAKillDuringWritesLosesNoneThatWasAcknowledgedAndTearsNoValue(t *testing.T) {
	t.Parallel()
	data, acknowledged, moments := t.TempDir(), make([]int, len(writerSizes)), rand.New(rand.NewPCG(1, 2))
	for round := range kills(3) {
		lines, kill := startVictim(t, "write", data)
		for left := 1 + moments.IntN(3); lines.Scan(); {
			var writer, n int
			_, err := fmt.Sscan(lines.Text(), &writer, &n)
			storetest.Want(t, err, nil)
			if acknowledged[writer] = n; writer == len(writerSizes)-1 {
				if left--; left == 0 {
					time.AfterFunc(time.Duration(moments.IntN(20_000))*time.Microsecond, kill)
				}
			}
		}
		// The next process must cope with the wreck itself, so a copy is examined.
		wreck := t.TempDir()
		storetest.Want(t, os.CopyFS(wreck, os.DirFS(data)), nil)
		s := opened(t, Options{Data: wreck})
		for writer, least := range acknowledged {
			n, entry, err := storedCount(t.Context(), s, writer)
			if err != nil || n < least || n > 0 && !bytes.Equal(entry.Value, nthValue(writer, n)) {
				t.Fatalf("after kill %d, writer %d has write %d of %d, or a torn one; error %v", round, writer, n, least, err)
			}
		}
		awaitUploads(t, s, 1)
		s.Close()
		os.RemoveAll(wreck)
	}
	t.Log("acknowledged writes:", acknowledged)
}

func deleteAndOutliveTheMarker(ctx context.Context, s *natsStore) {
	s.markerLife = time.Second
	for _, name := range []string{"before", "deleted", "deleted", "after"} {
		_, err := s.Put(ctx, store.Bans, store.Key(name), nil, store.Any)
		must(err)
	}
	must(s.Delete(ctx, store.Bans, store.Key("deleted"), store.Any))
	must(awaitExpiry(ctx, s, store.Bans, store.Key("deleted")))
	fmt.Println("expired")
}

func TestADeletedKeyStaysDeletedAfterItsMarkerExpiresAndAKill(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	_, kill := startVictim(t, "delete", data)
	if _, err := Open(t.Context(), Options{Data: data}); !errors.Is(err, ErrInUse) {
		t.Errorf("a second process got %v", err)
	}
	kill()
	if keys, err := reopened(t, data).Keys(t.Context(), store.Bans, ""); err != nil || len(keys) != 2 {
		t.Errorf("the keys are %q, error %v", keys, err)
	}
}
