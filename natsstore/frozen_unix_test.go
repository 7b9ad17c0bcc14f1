//go:build unix

package natsstore

import (
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/natstest"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func TestNodesLeaveALeaderThatHangs(t *testing.T) {
	natstest.SkipUnlessAsked(t)
	t.Parallel()
	cluster := natstest.Start(t, natstest.Options{Processes: true})
	nodes, key := openedTogether(t, cluster), store.Key("room")
	cluster.AwaitReplicas("tandem_directory")
	leader := cluster.Leader("tandem_directory")
	// This node is connected to the server that will hang.
	s := nodes[leader]
	mirror := storetest.Follow(t, s, store.Directory)
	revision := storetest.Put(t, s, store.Directory, key, []byte("before"), store.Absent)

	cluster.Signal(leader, syscall.SIGSTOP)
	began := time.Now()
	revision = storetest.Put(t, s, store.Directory, key, []byte("during"), revision)
	storetest.Want(t, mirror.CatchUp(t.Context()), nil)
	t.Log("writing and catching up took", time.Since(began))

	cluster.Signal(leader, syscall.SIGCONT)
	cluster.AwaitReplicas("tandem_directory")
	storetest.Holds(t, s, store.Directory, key, []byte("during"), revision)
	mirror.Matches(t, s, store.Directory)
}
