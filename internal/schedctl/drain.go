package schedctl

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sledsched/sledsched/client"
)

func (a *app) drainCommand() *cobra.Command {
	var params client.DrainSledParams
	var async, status, cancel bool
	cmd := a.sleds().action("drain NAME", "Cordon a sled, and move every instance off it", func(ctx context.Context, args []string) (err error) {
		var drain *client.Drain
		switch {
		case cancel:
			if err = a.api.CancelDrain(ctx, args[0], nil); err == nil {
				a.notef("Cancelled. Moves under way will finish, and %s stays cordoned.", args[0])
			}
			return err
		case status:
			drain, err = a.api.GetDrain(ctx, args[0], nil)
		default:
			if drain, err = a.api.DrainSled(ctx, args[0], &params); err == nil && !async && !params.DryRun {
				drain, err = a.followDrain(ctx, drain)
			}
		}
		if err == nil {
			err = a.print(drain, func(v *view) { v.drain(drain) })
		}
		switch {
		case err != nil || status || async:
			return err
		case drain.State == client.DrainStateCancelled:
			return fmt.Errorf("the drain of %s was cancelled", drain.Sled)
		case len(drain.Stuck) > 0:
			return errAnswerIsNo
		}
		return nil
	})
	cmd.Long = cmd.Short + `.

It follows the drain until the sled is empty, or until all that is left cannot move now (exit
code 3). The server keeps trying those until the drain is cancelled.`
	cmd.Flags().BoolVar(&params.DryRun, "dry-run", false, "only show the plan")
	cmd.Flags().IntVar(&params.Concurrency, "concurrency", 0, "how many migrations may run at once (default 4)")
	cmd.Flags().BoolVar(&async, "async", false, "begin the drain, and do not follow it")
	cmd.Flags().BoolVar(&status, "status", false, "show the progress of the latest drain")
	cmd.Flags().BoolVar(&cancel, "cancel", false, "begin no further moves")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "async", "status", "cancel")
	return cmd
}

// followDrain reports each change until the drain ends, or can do nothing more for now.
func (a *app) followDrain(ctx context.Context, drain *client.Drain) (*client.Drain, error) {
	sled, err := a.api.GetSled(ctx, drain.Sled, nil)
	if err != nil {
		return nil, err
	}
	a.notef("Draining %s: %s to move.", drain.Sled, count(drain.Remaining, "instance"))
	reported := map[client.Move]bool{}
	for {
		for _, move := range drain.Moves {
			if reported[move] || move.State == client.MoveStatePlanned {
				continue
			}
			reported[move] = true
			switch {
			case move.State == client.MoveStateDone:
				a.notef("  %s is on %s; %d left", move.Instance, move.To, drain.Remaining)
			case sled.Health == client.SledHealthUnmanaged:
				a.notef("  move %s to %s yourself, then run: %s", move.Instance, move.To, a.completeHint(move.Project, move.Instance))
			default:
				a.notef("  %s is moving to %s", move.Instance, move.To)
			}
		}
		busy := slices.ContainsFunc(drain.Moves, func(move client.Move) bool { return move.State != client.MoveStateDone })
		if drain.State != client.DrainStateDraining || !busy && len(drain.Stuck) > 0 {
			return drain, nil
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
		// A replica that restarts does not end the drain, so it does not end the watch either.
		drain, err = client.Retry(ctx, client.RetryPolicy{MaxAttempts: 8}, func(string) (*client.Drain, error) { return a.api.GetDrain(ctx, sled.Name, nil) })
		if err != nil {
			return nil, err
		}
	}
}

func (v *view) drain(d *client.Drain) {
	if d.State == client.DrainStatePlanned {
		v.linef("Draining %s would move %s, and leave %d.", d.Sled, count(len(d.Moves), "instance"), len(d.Stuck))
	} else {
		v.linef("Sled %s: %s, with %s left.", d.Sled, d.State, count(d.Remaining, "instance"))
	}
	v.moves(d.Moves)
	list(v, "Cannot move now:", d.Stuck, func(stuck client.StuckInstance) {
		v.row("  "+stuck.Project+"/"+stuck.Instance, orZero(stuck.Refusal).Detail)
	})
}

func (v *view) moves(moves []client.Move) {
	if len(moves) > 0 {
		v.gap()
		v.header("PROJECT,INSTANCE,FROM,TO,STATE")
	}
	for _, move := range moves {
		v.row(move.Project, move.Instance, move.From, move.To, move.State)
	}
}

// pause waits between two readings of something in progress.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(250 * time.Millisecond):
		return nil
	}
}
