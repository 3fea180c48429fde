package poller

import (
	"container/heap"
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/tuneping/tuneping/poller/policy"
)

// startsAtOnce jobs are begun, and then everything that is under way has its turn on the processor. So a machine that
// is too slow starts reads late, and does not let those that it started run into their time limits.
const startsAtOnce = 4

// A job that is ready gives way to visitors for up to giveWay, and looks again every lookAgain.
const giveWay, lookAgain = LateAfter / 2, 2 * time.Millisecond

// job is something to do at a time. The schedule owns every field but run.
type job struct {
	run func(ctx context.Context, yield func())

	due     time.Time // zero when it is not wanted
	index   int       // in the heap, plus one
	lane    string    // the address it queues for; its host until that is known
	turn    time.Time // when it was due, or let in by its lane if that was later
	queued  bool      // in a lane or running; a new due time waits until it is done
	hurried bool
}

// lane is the queue of one address. It lets as many jobs run as the address has connections, so that a
// crowded or stalling address holds up its own stations and no workers.
type lane struct {
	waiting []*job
	running int
}

// schedule runs jobs when they are due: one heap by time, one lane an address, and a bounded number of workers.
type schedule struct {
	maxWorkers int
	busy       func() bool
	wake       chan struct{}
	pace       pace

	mu      sync.Mutex
	heap    jobHeap
	lanes   map[string]*lane
	ready   []ticket // admitted by their lane, and waiting for a worker
	workers int
}

type ticket struct {
	job  *job
	lane string
}

func newSchedule(maxWorkers int) *schedule {
	return &schedule{maxWorkers: maxWorkers, wake: make(chan struct{}, 1), lanes: map[string]*lane{}}
}

// set makes j run at due, or never when due is zero. A job already in its lane may still run once, so a job
// must check for itself that it is due.
func (s *schedule) set(j *job, due time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.due = due
	s.place(j)
}

// hurry makes j run now, ahead of its lane.
func (s *schedule) hurry(j *job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.due, j.hurried = time.Now(), true
	s.place(j)
}

func (s *schedule) setLane(j *job, choose func(current string) string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	j.lane = choose(j.lane)
}

func (s *schedule) place(j *job) {
	if j.index > 0 {
		heap.Remove(&s.heap, j.index-1)
	}
	if !j.queued && !j.due.IsZero() {
		if heap.Push(&s.heap, j); j.index == 1 {
			s.nudge()
		}
	}
}

func (s *schedule) nudge() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// run returns once ctx has ended and every job has.
func (s *schedule) run(ctx context.Context) {
	var wg sync.WaitGroup
	defer wg.Wait()
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for ctx.Err() == nil {
		s.mu.Lock()
		now := time.Now()
		for len(s.heap) > 0 && !s.heap[0].due.After(now) {
			s.enqueue(heap.Pop(&s.heap).(*job))
		}
		starting := min(len(s.ready), s.maxWorkers-s.workers, startsAtOnce)
		if starting > 0 || len(s.ready) == 0 { // or else every worker is taken
			s.pace.ticked.Store(now.Unix())
		}
		givingWay := starting > 0 && s.busy != nil && s.busy() && now.Sub(s.ready[0].job.turn) < giveWay
		if givingWay {
			starting = 0
		}
		for _, t := range s.ready[:starting] {
			wg.Go(func() { s.work(ctx, t) })
		}
		s.ready, s.workers = s.ready[starting:], s.workers+starting
		if starting == startsAtOnce {
			s.mu.Unlock()
			runtime.Gosched()
			continue
		}
		timer.Reset(time.Minute)
		if givingWay {
			timer.Reset(lookAgain)
		} else if len(s.heap) > 0 {
			timer.Reset(min(s.heap[0].due.Sub(now), time.Minute))
		}
		s.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-s.wake:
		case <-timer.C:
		}
	}
}

func (s *schedule) enqueue(j *job) {
	l := s.lanes[j.lane]
	if l == nil {
		l = &lane{}
		s.lanes[j.lane] = l
	}
	if j.hurried {
		l.waiting = append([]*job{j}, l.waiting...)
	} else {
		l.waiting = append(l.waiting, j)
	}
	j.turn, j.due, j.queued, j.hurried = j.due, time.Time{}, true, false
	s.admit(j.lane, l)
}

func (s *schedule) admit(key string, l *lane) {
	for ; len(l.waiting) > 0 && l.running < policy.ConnectionsPerAddress; l.waiting = l.waiting[1:] {
		l.running++
		s.ready = append(s.ready, ticket{l.waiting[0], key})
	}
	if l.running == 0 {
		delete(s.lanes, key)
	}
}

func (s *schedule) work(ctx context.Context, t ticket) {
	leave := sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		l := s.lanes[t.lane]
		l.running--
		s.workers--
		if len(l.waiting) > 0 {
			l.waiting[0].turn = time.Now()
		}
		if s.admit(t.lane, l); len(s.ready) > 0 {
			s.nudge()
		}
	})
	if s.pace.started.Add(1); time.Since(t.job.turn) > LateAfter {
		s.pace.late.Add(1)
	}
	growStack()
	t.job.run(ctx, leave)
	leave()
	s.mu.Lock()
	defer s.mu.Unlock()
	t.job.queued = false
	s.place(t.job)
}

// growStack takes the stack that a read will need while there is little to copy.
//
//go:noinline
func growStack() {
	var frame [10 << 10]byte
	runtime.KeepAlive(&frame)
}

type jobHeap []*job

func (h jobHeap) Len() int           { return len(h) }
func (h jobHeap) Less(i, j int) bool { return h[i].due.Before(h[j].due) }

func (h jobHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i+1, j+1
}

func (h *jobHeap) Push(x any) {
	j := x.(*job)
	*h = append(*h, j)
	j.index = len(*h)
}

func (h *jobHeap) Pop() any {
	last := len(*h) - 1
	j := (*h)[last]
	(*h)[last], *h, j.index = nil, (*h)[:last], 0
	return j
}
