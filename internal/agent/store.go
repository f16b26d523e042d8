package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/uuid"
	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const storeFile = "vmms.db"

var (
	vmmsBucket    = []byte("vmms")    // id to a VMM in JSON
	retiredBucket = []byte("retired") // id to nothing; never pruned
)

// store is an agent's durable memory. Its file lock keeps a second agent out
// of the state directory.
type store struct {
	db *bolt.DB

	committing sync.Mutex
	mu         sync.Mutex
	forming    *batch
}

// batch is the writes that share one commit.
type batch struct {
	writes []func(*bolt.Tx) error
	done   chan struct{}
	err    error
}

func openStore(dir string) (*store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, storeFile)
	db, err := bolt.Open(path, 0o600, &bolt.Options{Timeout: 200 * time.Millisecond})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("another agent is using the state directory %s", dir)
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.AllocSize = 1 << 20
	err = db.Update(func(tx *bolt.Tx) error {
		_, vmmsErr := tx.CreateBucketIfNotExists(vmmsBucket)
		_, retiredErr := tx.CreateBucketIfNotExists(retiredBucket)
		return errors.Join(vmmsErr, retiredErr)
	})
	if err = errors.Join(err, syncDir(dir)); err != nil {
		return nil, errors.Join(fmt.Errorf("prepare %s: %w", path, err), db.Close())
	}
	return &store{db: db}, nil
}

func (s *store) load() ([]VMM, error) {
	var vmms []VMM
	err := s.db.View(func(tx *bolt.Tx) error {
		return tx.Bucket(vmmsBucket).ForEach(func(id, value []byte) error {
			var vmm VMM
			if err := json.Unmarshal(value, &vmm); err != nil {
				return fmt.Errorf("%s: VMM %x: %w", s.db.Path(), id, err)
			}
			vmms = append(vmms, vmm)
			return nil
		})
	})
	return vmms, err
}

func (s *store) isRetired(id uuid.UUID) (retired bool, err error) {
	err = s.db.View(func(tx *bolt.Tx) error {
		retired = tx.Bucket(retiredBucket).Get(id[:]) != nil
		return nil
	})
	return retired, err
}

func (s *store) put(vmm VMM) error {
	value, err := json.Marshal(vmm)
	if err != nil {
		return err
	}
	return s.commit(func(tx *bolt.Tx) error {
		return tx.Bucket(vmmsBucket).Put(vmm.ID[:], value)
	})
}

// retire replaces a VMM's record, if it has one, with the bare id.
func (s *store) retire(id uuid.UUID) error {
	return s.commit(func(tx *bolt.Tx) error {
		return errors.Join(tx.Bucket(vmmsBucket).Delete(id[:]), tx.Bucket(retiredBucket).Put(id[:], []byte{}))
	})
}

// commit returns once write is on disk. Writes that arrive during one commit
// share the next; unlike with bbolt's own Batch, a lone write waits for nobody.
func (s *store) commit(write func(*bolt.Tx) error) error {
	s.mu.Lock()
	leads := s.forming == nil
	if leads {
		s.forming = &batch{done: make(chan struct{})}
	}
	b := s.forming
	b.writes = append(b.writes, write)
	s.mu.Unlock()

	if leads {
		s.flush(b)
	}
	<-b.done
	if b.err != nil {
		return fmt.Errorf("write the agent's state: %w", b.err)
	}
	return nil
}

func (s *store) flush(b *batch) {
	defer close(b.done)
	s.committing.Lock()
	defer s.committing.Unlock()

	s.mu.Lock()
	s.forming = nil
	s.mu.Unlock()

	b.err = s.db.Update(func(tx *bolt.Tx) error {
		for _, write := range b.writes {
			if err := write(tx); err != nil {
				return err
			}
		}
		return nil
	})
}
