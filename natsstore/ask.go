package natsstore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/tandem/tandem/internal/store"
)

// A question is one message: askVersion u8, and its bytes. An answer is one or more:
//
//	askVersion u8, the answer's size u32, this piece's offset u32, the piece
const (
	askVersion  = 1
	pieceHeader = 9

	maxQuestion = chunkSize
	// maxAnswer is half of what NATS holds for a client before it drops the connection.
	maxAnswer = 32 << 20
	// maxAnswering is how many questions to one name are answered at once.
	maxAnswering = 16
)

func (s *natsStore) askSubject(name string) (string, error) {
	key := store.Key(name)
	return s.prefix + ".ask." + key, checkKey(key)
}

func (s *natsStore) Answer(name string, f func([]byte) []byte) (stop func(), err error) {
	subject, err := s.askSubject(name)
	if err != nil {
		return nil, err
	}
	busy := make(chan struct{}, maxAnswering)
	// In a queue, only one of those who answer to a name gets each question.
	subscription, err := s.conn.QueueSubscribe(subject, "answer", func(question *nats.Msg) {
		if len(question.Data) == 0 || question.Data[0] != askVersion {
			return
		}
		busy <- struct{}{}
		go func() {
			defer func() { <-busy }()
			s.sendAnswer(question.Reply, f(question.Data[1:]))
		}()
	})
	if err != nil {
		return nil, err
	}
	// Without a connection the subscription is made later, so a failed flush is no failure.
	flush := func() {
		if s.conn.IsConnected() {
			_ = s.conn.FlushTimeout(time.Second)
		}
	}
	flush()
	return func() {
		_ = subscription.Unsubscribe()
		flush()
	}, nil
}

func (s *natsStore) sendAnswer(to string, answer []byte) {
	size := len(answer)
	if size > maxAnswer {
		answer = nil // the size alone says why
	}
	for offset := 0; offset == 0 || offset < len(answer); offset += chunkSize {
		piece := binary.LittleEndian.AppendUint32([]byte{askVersion}, uint32(size))
		piece = binary.LittleEndian.AppendUint32(piece, uint32(offset))
		if s.conn.Publish(to, append(piece, answer[offset:min(len(answer), offset+chunkSize)]...)) != nil {
			return
		}
	}
}

// Ask sends its question once, for to answer it may be to act.
func (s *natsStore) Ask(ctx context.Context, name string, question []byte) ([]byte, error) {
	subject, err := s.askSubject(name)
	if err != nil {
		return nil, err
	}
	if len(question) > maxQuestion {
		return nil, fmt.Errorf("the question has %d bytes, and the limit is %d", len(question), maxQuestion)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	inbox, err := s.conn.SubscribeSync(s.conn.NewInbox())
	if err != nil {
		return nil, err
	}
	defer inbox.Unsubscribe() //nolint:errcheck // It fails only on a closed connection.
	err = s.manage(ctx, func(context.Context) error {
		return s.conn.PublishRequest(subject, inbox.Subject, append([]byte{askVersion}, question...))
	})
	if err != nil {
		return nil, err
	}
	for answer, whole := []byte(nil), false; ; {
		piece, err := inbox.NextMsgWithContext(ctx)
		if errors.Is(err, nats.ErrNoResponders) {
			return nil, store.ErrNotFound
		}
		if err != nil {
			return nil, fmt.Errorf("no answer came from %q: %w", name, err)
		}
		if answer, whole, err = addPiece(answer, piece.Data); whole || err != nil {
			return answer, err
		}
	}
}

func addPiece(answer, piece []byte) (_ []byte, whole bool, err error) {
	if len(piece) < pieceHeader || piece[0] != askVersion {
		return nil, false, errors.New("the answer is in an unknown format; upgrade this server")
	}
	size, offset := binary.LittleEndian.Uint32(piece[1:]), binary.LittleEndian.Uint32(piece[5:])
	if size > maxAnswer {
		return nil, false, fmt.Errorf("the answer has %d bytes, and the limit is %d", size, maxAnswer)
	}
	if offset != uint32(len(answer)) || len(answer)+len(piece)-pieceHeader > int(size) {
		return nil, false, errors.New("a piece of the answer was lost; ask again")
	}
	answer = append(answer, piece[pieceHeader:]...)
	return answer, len(answer) == int(size), nil
}
