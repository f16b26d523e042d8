// Code generated from openapi.yaml by oapi-codegen. DO NOT EDIT.

package client

import (
	"cmp"
	"context"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	openapi_types "github.com/google/uuid"
	"github.com/oapi-codegen/runtime"
	"go.yaml.in/yaml/v2"
)

// Defines values for ClusterState.
const (
	ClusterStateDeleting    ClusterState = "deleting"
	ClusterStatePending     ClusterState = "pending"
	ClusterStateProgressing ClusterState = "progressing"
	ClusterStateReady       ClusterState = "ready"
)

// Valid indicates whether the value is a known member of the ClusterState enum.
func (e ClusterState) Valid() bool {
	switch e {
	case ClusterStateDeleting:
		return true
	case ClusterStatePending:
		return true
	case ClusterStateProgressing:
		return true
	case ClusterStateReady:
		return true
	default:
		return false
	}
}

// Defines values for ConditionType.
const (
	ConditionTypeDegraded    ConditionType = "degraded"
	ConditionTypeProgressing ConditionType = "progressing"
	ConditionTypeReady       ConditionType = "ready"
)

// Valid indicates whether the value is a known member of the ConditionType enum.
func (e ConditionType) Valid() bool {
	switch e {
	case ConditionTypeDegraded:
		return true
	case ConditionTypeProgressing:
		return true
	case ConditionTypeReady:
		return true
	default:
		return false
	}
}

// Defines values for DrainState.
const (
	DrainStateCancelled DrainState = "cancelled"
	DrainStateDrained   DrainState = "drained"
	DrainStateDraining  DrainState = "draining"
	DrainStatePlanned   DrainState = "planned"
)

// Valid indicates whether the value is a known member of the DrainState enum.
func (e DrainState) Valid() bool {
	switch e {
	case DrainStateCancelled:
		return true
	case DrainStateDrained:
		return true
	case DrainStateDraining:
		return true
	case DrainStatePlanned:
		return true
	default:
		return false
	}
}

// Defines values for ErrorCode.
const (
	ErrorCodeAffinityUnsatisfiable ErrorCode = "affinity_unsatisfiable"
	ErrorCodeAgentFailed           ErrorCode = "agent_failed"
	ErrorCodeAlreadyExists         ErrorCode = "already_exists"
	ErrorCodeBusy                  ErrorCode = "busy"
	ErrorCodeConflict              ErrorCode = "conflict"
	ErrorCodeCursorExpired         ErrorCode = "cursor_expired"
	ErrorCodeForbidden             ErrorCode = "forbidden"
	ErrorCodeIdempotencyKeyReused  ErrorCode = "idempotency_key_reused"
	ErrorCodeInsufficientCapacity  ErrorCode = "insufficient_capacity"
	ErrorCodeInternal              ErrorCode = "internal"
	ErrorCodeInvalidRequest        ErrorCode = "invalid_request"
	ErrorCodeMethodNotAllowed      ErrorCode = "method_not_allowed"
	ErrorCodeNoMatchingHardware    ErrorCode = "no_matching_hardware"
	ErrorCodeNotFound              ErrorCode = "not_found"
	ErrorCodeOverloaded            ErrorCode = "overloaded"
	ErrorCodePreconditionFailed    ErrorCode = "precondition_failed"
	ErrorCodeQuotaExceeded         ErrorCode = "quota_exceeded"
	ErrorCodeTooLarge              ErrorCode = "too_large"
	ErrorCodeUnauthenticated       ErrorCode = "unauthenticated"
	ErrorCodeUnavailable           ErrorCode = "unavailable"
)

// Valid indicates whether the value is a known member of the ErrorCode enum.
func (e ErrorCode) Valid() bool {
	switch e {
	case ErrorCodeAffinityUnsatisfiable:
		return true
	case ErrorCodeAgentFailed:
		return true
	case ErrorCodeAlreadyExists:
		return true
	case ErrorCodeBusy:
		return true
	case ErrorCodeConflict:
		return true
	case ErrorCodeCursorExpired:
		return true
	case ErrorCodeForbidden:
		return true
	case ErrorCodeIdempotencyKeyReused:
		return true
	case ErrorCodeInsufficientCapacity:
		return true
	case ErrorCodeInternal:
		return true
	case ErrorCodeInvalidRequest:
		return true
	case ErrorCodeMethodNotAllowed:
		return true
	case ErrorCodeNoMatchingHardware:
		return true
	case ErrorCodeNotFound:
		return true
	case ErrorCodeOverloaded:
		return true
	case ErrorCodePreconditionFailed:
		return true
	case ErrorCodeQuotaExceeded:
		return true
	case ErrorCodeTooLarge:
		return true
	case ErrorCodeUnauthenticated:
		return true
	case ErrorCodeUnavailable:
		return true
	default:
		return false
	}
}

// Defines values for FailureDomain.
const (
	FailureDomainRack FailureDomain = "rack"
	FailureDomainSled FailureDomain = "sled"
	FailureDomainZone FailureDomain = "zone"
)

// Valid indicates whether the value is a known member of the FailureDomain enum.
func (e FailureDomain) Valid() bool {
	switch e {
	case FailureDomainRack:
		return true
	case FailureDomainSled:
		return true
	case FailureDomainZone:
		return true
	default:
		return false
	}
}

// Defines values for GroupKind.
const (
	GroupKindAffinity     GroupKind = "affinity"
	GroupKindAntiAffinity GroupKind = "anti_affinity"
)

// Valid indicates whether the value is a known member of the GroupKind enum.
func (e GroupKind) Valid() bool {
	switch e {
	case GroupKindAffinity:
		return true
	case GroupKindAntiAffinity:
		return true
	default:
		return false
	}
}

// Defines values for GroupPolicy.
const (
	GroupPolicyAllow GroupPolicy = "allow"
	GroupPolicyFail  GroupPolicy = "fail"
)

// Valid indicates whether the value is a known member of the GroupPolicy enum.
func (e GroupPolicy) Valid() bool {
	switch e {
	case GroupPolicyAllow:
		return true
	case GroupPolicyFail:
		return true
	default:
		return false
	}
}

// Defines values for MoveState.
const (
	MoveStateDone    MoveState = "done"
	MoveStateMoving  MoveState = "moving"
	MoveStatePlanned MoveState = "planned"
)

// Valid indicates whether the value is a known member of the MoveState enum.
func (e MoveState) Valid() bool {
	switch e {
	case MoveStateDone:
		return true
	case MoveStateMoving:
		return true
	case MoveStatePlanned:
		return true
	default:
		return false
	}
}

// Defines values for Reason.
const (
	ReasonAffinityGroup            Reason = "affinity_group"
	ReasonAntiAffinityGroup        Reason = "anti_affinity_group"
	ReasonCPUArch                  Reason = "cpu_arch"
	ReasonCordoned                 Reason = "cordoned"
	ReasonCurrentSled              Reason = "current_sled"
	ReasonHardware                 Reason = "hardware"
	ReasonHeldWhole                Reason = "held_whole"
	ReasonHostClass                Reason = "host_class"
	ReasonInsufficientAccelerators Reason = "insufficient_accelerators"
	ReasonInsufficientBandwidth    Reason = "insufficient_bandwidth"
	ReasonInsufficientMemory       Reason = "insufficient_memory"
	ReasonInsufficientThreads      Reason = "insufficient_threads"
	ReasonLacksAccelerators        Reason = "lacks_accelerators"
	ReasonLacksNICs                Reason = "lacks_nics"
	ReasonManagement               Reason = "management"
	ReasonNotEmpty                 Reason = "not_empty"
	ReasonNotTheTarget             Reason = "not_the_target"
	ReasonOnlySleds                Reason = "only_sleds"
	ReasonOverCapacity             Reason = "over_capacity"
	ReasonQuota                    Reason = "quota"
	ReasonSledLabels               Reason = "sled_labels"
	ReasonTooSmall                 Reason = "too_small"
	ReasonUnreachable              Reason = "unreachable"
)

// Valid indicates whether the value is a known member of the Reason enum.
func (e Reason) Valid() bool {
	switch e {
	case ReasonAffinityGroup:
		return true
	case ReasonAntiAffinityGroup:
		return true
	case ReasonCPUArch:
		return true
	case ReasonCordoned:
		return true
	case ReasonCurrentSled:
		return true
	case ReasonHardware:
		return true
	case ReasonHeldWhole:
		return true
	case ReasonHostClass:
		return true
	case ReasonInsufficientAccelerators:
		return true
	case ReasonInsufficientBandwidth:
		return true
	case ReasonInsufficientMemory:
		return true
	case ReasonInsufficientThreads:
		return true
	case ReasonLacksAccelerators:
		return true
	case ReasonLacksNICs:
		return true
	case ReasonManagement:
		return true
	case ReasonNotEmpty:
		return true
	case ReasonNotTheTarget:
		return true
	case ReasonOnlySleds:
		return true
	case ReasonOverCapacity:
		return true
	case ReasonQuota:
		return true
	case ReasonSledLabels:
		return true
	case ReasonTooSmall:
		return true
	case ReasonUnreachable:
		return true
	default:
		return false
	}
}

// Defines values for Role.
const (
	RoleAdmin   Role = "admin"
	RoleProject Role = "project"
	RoleSled    Role = "sled"
	RoleViewer  Role = "viewer"
)

// Valid indicates whether the value is a known member of the Role enum.
func (e Role) Valid() bool {
	switch e {
	case RoleAdmin:
		return true
	case RoleProject:
		return true
	case RoleSled:
		return true
	case RoleViewer:
		return true
	default:
		return false
	}
}

// Defines values for RunState.
const (
	RunStateFailed    RunState = "failed"
	RunStateMigrating RunState = "migrating"
	RunStateRunning   RunState = "running"
	RunStateStarting  RunState = "starting"
	RunStateStopped   RunState = "stopped"
	RunStateStopping  RunState = "stopping"
)

// Valid indicates whether the value is a known member of the RunState enum.
func (e RunState) Valid() bool {
	switch e {
	case RunStateFailed:
		return true
	case RunStateMigrating:
		return true
	case RunStateRunning:
		return true
	case RunStateStarting:
		return true
	case RunStateStopped:
		return true
	case RunStateStopping:
		return true
	default:
		return false
	}
}

// Defines values for SagaKind.
const (
	SagaKindMigrate SagaKind = "migrate"
	SagaKindStart   SagaKind = "start"
	SagaKindStop    SagaKind = "stop"
)

// Valid indicates whether the value is a known member of the SagaKind enum.
func (e SagaKind) Valid() bool {
	switch e {
	case SagaKindMigrate:
		return true
	case SagaKindStart:
		return true
	case SagaKindStop:
		return true
	default:
		return false
	}
}

// Defines values for SagaState.
const (
	SagaStateDone      SagaState = "done"
	SagaStateRunning   SagaState = "running"
	SagaStateUnwinding SagaState = "unwinding"
	SagaStateUnwound   SagaState = "unwound"
)

// Valid indicates whether the value is a known member of the SagaState enum.
func (e SagaState) Valid() bool {
	switch e {
	case SagaStateDone:
		return true
	case SagaStateRunning:
		return true
	case SagaStateUnwinding:
		return true
	case SagaStateUnwound:
		return true
	default:
		return false
	}
}

// Defines values for SledHealth.
const (
	SledHealthHealthy     SledHealth = "healthy"
	SledHealthUnmanaged   SledHealth = "unmanaged"
	SledHealthUnreachable SledHealth = "unreachable"
)

// Valid indicates whether the value is a known member of the SledHealth enum.
func (e SledHealth) Valid() bool {
	switch e {
	case SledHealthHealthy:
		return true
	case SledHealthUnmanaged:
		return true
	case SledHealthUnreachable:
		return true
	default:
		return false
	}
}

// Defines values for SledPolicy.
const (
	SledPolicyCordoned  SledPolicy = "cordoned"
	SledPolicyExpunged  SledPolicy = "expunged"
	SledPolicyInService SledPolicy = "in_service"
)

// Valid indicates whether the value is a known member of the SledPolicy enum.
func (e SledPolicy) Valid() bool {
	switch e {
	case SledPolicyCordoned:
		return true
	case SledPolicyExpunged:
		return true
	case SledPolicyInService:
		return true
	default:
		return false
	}
}

// Defines values for StepState.
const (
	StepStateDone    StepState = "done"
	StepStatePending StepState = "pending"
	StepStateRunning StepState = "running"
	StepStateSkipped StepState = "skipped"
	StepStateUndoing StepState = "undoing"
	StepStateUndone  StepState = "undone"
)

// Valid indicates whether the value is a known member of the StepState enum.
func (e StepState) Valid() bool {
	switch e {
	case StepStateDone:
		return true
	case StepStatePending:
		return true
	case StepStateRunning:
		return true
	case StepStateSkipped:
		return true
	case StepStateUndoing:
		return true
	case StepStateUndone:
		return true
	default:
		return false
	}
}

// Defines values for Strategy.
const (
	StrategyPack   Strategy = "pack"
	StrategySpread Strategy = "spread"
)

// Valid indicates whether the value is a known member of the Strategy enum.
func (e Strategy) Valid() bool {
	switch e {
	case StrategyPack:
		return true
	case StrategySpread:
		return true
	default:
		return false
	}
}

// Defines values for ViolationKind.
const (
	ViolationKindAffinityGroup     ViolationKind = "affinity_group"
	ViolationKindAntiAffinityGroup ViolationKind = "anti_affinity_group"
	ViolationKindConstraint        ViolationKind = "constraint"
	ViolationKindOverCapacity      ViolationKind = "over_capacity"
)

// Valid indicates whether the value is a known member of the ViolationKind enum.
func (e ViolationKind) Valid() bool {
	switch e {
	case ViolationKindAffinityGroup:
		return true
	case ViolationKindAntiAffinityGroup:
		return true
	case ViolationKindConstraint:
		return true
	case ViolationKindOverCapacity:
		return true
	default:
		return false
	}
}

// Accelerator A number of like devices. It needs `model` or `arch`.
type Accelerator struct {
	Arch string `json:"arch,omitempty,omitzero"`

	// Count By default 1.
	Count int `json:"count,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory     Size   `json:"memory,omitempty,omitzero"`
	Model      string `json:"model,omitempty,omitzero"`
	VendorName string `json:"vendor_name,omitempty,omitzero"`
}

// AcceleratorRequest Accelerators to reserve. What you leave out matches any device, and letter case is ignored.
type AcceleratorRequest struct {
	// Arch Example: hopper
	Arch string `json:"arch,omitempty,omitzero"`

	// Count How many separate devices, by default 1. Each has at least `memory` in total.
	Count int `json:"count,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Models Any of these models will do.
	Models []string `json:"models,omitzero"`

	// Optional Take these devices if they are free, and otherwise start without them.
	Optional bool `json:"optional,omitempty,omitzero"`

	// Share The part of each device to reserve, in steps of 0.001. By default the whole device.
	Share float64 `json:"share,omitempty,omitzero"`

	// VendorName Example: NVIDIA
	VendorName string `json:"vendor_name,omitempty,omitzero"`
}

// AcceleratorShare A part of one accelerator.
type AcceleratorShare struct {
	Arch string `json:"arch"`

	// Index Which of the sled's accelerators, counted from 0 in the order in which they were first registered.
	Index int `json:"index"`

	// Memory The memory of the whole device.
	Memory     int64   `json:"memory"`
	Model      string  `json:"model"`
	Share      float64 `json:"share"`
	VendorName string  `json:"vendor_name"`
}

// Amounts defines model for Amounts.
type Amounts struct {
	// Accelerators In devices, counting only the kinds asked for.
	Accelerators    float64 `json:"accelerators"`
	HardwareThreads int     `json:"hardware_threads"`

	// NICMbps Counting only the types asked for.
	NICMbps      int64 `json:"nic_mbps"`
	ReservoirRAM int64 `json:"reservoir_ram"`
}

// BatchRefusal Which instance of a batch the explanation is about, with the others placed as well as they could be.
type BatchRefusal struct {
	Index    int    `json:"index"`
	Instance string `json:"instance"`

	// ProvenImpossible True if no arrangement fits now. If false the search gave up, and one may exist.
	ProvenImpossible bool `json:"proven_impossible"`
}

// BlockingGroup defines model for BlockingGroup.
type BlockingGroup struct {
	// FailureDomain What the members share, or do not share. By default `sled`.
	FailureDomain FailureDomain `json:"failure_domain"`
	Kind          GroupKind     `json:"kind"`

	// Members Up to 100 of the members whose places cause it.
	Members []PlacedMember `json:"members"`
	Name    string         `json:"name"`
}

// CPU defines model for CPU.
type CPU struct {
	// Arch By default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	Arch       string   `json:"arch,omitempty,omitzero"`
	Flags      []string `json:"flags,omitzero"`
	ModelName  string   `json:"model_name,omitempty,omitzero"`
	VendorName string   `json:"vendor_name,omitempty,omitzero"`
}

// Capacity `total` and `reserved` cover every sled that is not expunged. `free` covers only those that take new instances,
// and `largest_free` is the most that any one of them has of each resource.
type Capacity struct {
	// Fits How many more instances of the type would start, within the project's quota.
	Fits        *int64  `json:"fits,omitempty"`
	Free        Amounts `json:"free"`
	LargestFree Amounts `json:"largest_free"`

	// OpenSleds The sleds that take new instances.
	OpenSleds int     `json:"open_sleds"`
	Reserved  Amounts `json:"reserved"`
	Sleds     int     `json:"sleds"`
	Total     Amounts `json:"total"`
}

// Cause Why something did not succeed.
type Cause struct {
	// Batch Which instance of a batch the explanation is about, with the others placed as well as they could be.
	Batch *BatchRefusal `json:"batch,omitempty"`

	// Code Later releases may add codes. Go by `retryable` for one that you do not know.
	Code ErrorCode `json:"code"`

	// Detail One sentence for people.
	Detail string `json:"detail"`

	// Explanation Why no sled can take the instance now.
	Explanation *Explanation `json:"explanation,omitempty"`

	// Field The field or parameter at fault, if there is one.
	Field string `json:"field,omitempty,omitzero"`

	// Retryable Whether the same request may succeed later.
	Retryable bool   `json:"retryable"`
	Status    int    `json:"status"`
	Title     string `json:"title"`

	// Type Example: about:blank
	Type string `json:"type"`
}

// Cluster defines model for Cluster.
type Cluster struct {
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Generation Rises with each change to the cluster's settings.
	Generation int64              `json:"generation"`
	ID         openapi_types.UUID `json:"id"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name    Name   `json:"name,omitempty,omitzero"`
	Project string `json:"project"`

	// Spec What the cluster should be.
	Spec ClusterSpec `json:"spec,omitempty,omitzero"`

	// Status What the cluster is. `refusal` says why it is pending or degraded.
	Status ClusterStatus `json:"status"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// ClusterPage defines model for ClusterPage.
type ClusterPage struct {
	Items []Cluster `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// ClusterSettings A new cluster needs `name` and `spec.template`.
type ClusterSettings struct {
	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// Spec What the cluster should be.
	Spec ClusterSpec `json:"spec,omitempty,omitzero"`
}

// ClusterSpec What the cluster should be.
type ClusterSpec struct {
	// NodeSets Node sets by name, with up to 1,000 nodes in all. A set with `spread` keeps its nodes as evenly over those
	// failure domains as room allows.
	NodeSets NodeSets `json:"node_sets,omitempty,omitzero"`
	Template string   `json:"template,omitempty,omitzero"`
}

// ClusterState A cluster that has grown as far as it can is `ready`, and also `degraded`.
type ClusterState string

// ClusterStatus What the cluster is. `refusal` says why it is pending or degraded.
type ClusterStatus struct {
	Conditions []Condition              `json:"conditions"`
	NodeSets   map[string]NodeSetStatus `json:"node_sets"`

	// ObservedGeneration The `generation` that the conditions are about.
	ObservedGeneration int64 `json:"observed_generation"`

	// Refusal Why something did not succeed.
	Refusal *Cause `json:"refusal"`

	// State A cluster that has grown as far as it can is `ready`, and also `degraded`.
	State ClusterState `json:"state"`
}

// ClusterTemplate defines model for ClusterTemplate.
type ClusterTemplate struct {
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description        `json:"description,omitempty,omitzero"`
	ID          openapi_types.UUID `json:"id"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NodeSets Node sets by name, with up to 1,000 nodes in all. A set with `spread` keeps its nodes as evenly over those
	// failure domains as room allows.
	NodeSets NodeSets `json:"node_sets,omitempty,omitzero"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// ClusterTemplatePage defines model for ClusterTemplatePage.
type ClusterTemplatePage struct {
	Items []ClusterTemplate `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// ClusterTemplateSettings defines model for ClusterTemplateSettings.
type ClusterTemplateSettings struct {
	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NodeSets Node sets by name, with up to 1,000 nodes in all. A set with `spread` keeps its nodes as evenly over those
	// failure domains as room allows.
	NodeSets NodeSets `json:"node_sets,omitempty,omitzero"`
}

// Condition defines model for Condition.
type Condition struct {
	LastTransitionTime time.Time `json:"last_transition_time"`
	Message            string    `json:"message"`

	// Reason For programs. Where something was refused, it is the error's code.
	Reason string        `json:"reason"`
	Status bool          `json:"status"`
	Type   ConditionType `json:"type"`
}

// ConditionType defines model for ConditionType.
type ConditionType string

// Description Free text for people.
type Description = string

// Drain defines model for Drain.
type Drain struct {
	Moves []Move `json:"moves"`

	// Remaining How many instances still hold a reservation on the sled.
	Remaining int    `json:"remaining"`
	Sled      string `json:"sled"`

	// State `planned` is the answer to a dry run. A sled is `drained` once its last VMM is confirmed gone.
	State DrainState `json:"state"`

	// Stuck The instances that cannot move now.
	Stuck []StuckInstance `json:"stuck"`
}

// DrainState `planned` is the answer to a dry run. A sled is `drained` once its last VMM is confirmed gone.
type DrainState string

// ErrorCode Later releases may add codes. Go by `retryable` for one that you do not know.
type ErrorCode string

// Event defines model for Event.
type Event struct {
	// Actor The name of the token that asked for it, or `(scheduler)`.
	Actor  string `json:"actor"`
	Detail string `json:"detail,omitempty,omitzero"`

	// Error Why something did not succeed.
	Error *Cause `json:"error"`

	// ID Its place in the log, for `after`.
	ID string `json:"id"`

	// Name The object's name.
	Name    string    `json:"name"`
	Project string    `json:"project,omitempty,omitzero"`
	Sled    string    `json:"sled,omitempty,omitzero"`
	Time    time.Time `json:"time"`

	// Type The kind of object, a dot, and what happened to it.
	//
	// Example: instance.started
	Type string `json:"type"`
}

// EventPage defines model for EventPage.
type EventPage struct {
	Items []Event `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// Explanation Why no sled can take the instance now.
type Explanation struct {
	// CapacityWithoutSpec How many sleds in service have the threads and memory free, but lack the hardware asked for.
	CapacityWithoutSpec int `json:"capacity_without_spec"`

	// Fragmented The matching sleds have enough free in total, but no single one does.
	Fragmented bool `json:"fragmented"`

	// Groups The groups that rule out sleds with room.
	Groups []BlockingGroup `json:"groups"`

	// Nearest The closest misses, one for each way of missing.
	Nearest []NearMiss `json:"nearest"`

	// Reasons How many sleds each cause ruled out, commonest first. A sled counts once, under its first cause.
	Reasons []ReasonCount `json:"reasons"`

	// Relax Single changes with which the instance would be placed now.
	Relax []Relaxation `json:"relax"`
}

// FailureDomain What the members share, or do not share. By default `sled`.
type FailureDomain string

// FleetMap defines model for FleetMap.
type FleetMap struct {
	Sleds []MappedSled `json:"sleds"`
}

// Free What is not reserved, overcommit included, with an entry for each device.
type Free struct {
	Accelerators    []AcceleratorShare `json:"accelerators"`
	HardwareThreads int                `json:"hardware_threads"`
	NICs            []NICShare         `json:"nics"`
	ReservoirRAM    int64              `json:"reservoir_ram"`
}

// Group defines model for Group.
type Group struct {
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// FailureDomain What the members share, or do not share. By default `sled`.
	FailureDomain FailureDomain      `json:"failure_domain,omitempty,omitzero"`
	ID            openapi_types.UUID `json:"id"`
	Kind          GroupKind          `json:"kind"`

	// MaxPerDomain For anti-affinity only, how many members may share a sled, rack or zone. By default 1.
	MaxPerDomain int `json:"max_per_domain,omitempty,omitzero"`
	MemberCount  int `json:"member_count"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// OffendingMembers The members that break the rule: for anti-affinity those in a crowded domain, and for affinity those
	// outside the domain that holds the most.
	OffendingMembers []string `json:"offending_members"`

	// Policy What happens when a member is started and no sled with room meets the group's rule.
	//
	// - `allow`: the instance starts anyway, on the sled that comes closest.
	// - `fail`: the instance will not start. It stays stopped, and a later start may succeed.
	//
	// The same holds whenever a sled is picked for a member: under `fail`, it will not migrate to a sled that
	// breaks the rule.
	Policy  GroupPolicy `json:"policy,omitempty,omitzero"`
	Project string      `json:"project"`

	// Satisfied Whether the members that are on a sled meet the rule now.
	Satisfied bool `json:"satisfied"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// GroupKind defines model for GroupKind.
type GroupKind string

// GroupPage defines model for GroupPage.
type GroupPage struct {
	Items []Group `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// GroupPolicy What happens when a member is started and no sled with room meets the group's rule.
//
// - `allow`: the instance starts anyway, on the sled that comes closest.
// - `fail`: the instance will not start. It stays stopped, and a later start may succeed.
//
// The same holds whenever a sled is picked for a member: under `fail`, it will not migrate to a sled that
// breaks the rule.
type GroupPolicy string

// GroupSettings A new group needs `name` and `policy`.
type GroupSettings struct {
	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// FailureDomain What the members share, or do not share. By default `sled`.
	FailureDomain FailureDomain `json:"failure_domain,omitempty,omitzero"`

	// MaxPerDomain For anti-affinity only, how many members may share a sled, rack or zone. By default 1.
	MaxPerDomain int `json:"max_per_domain,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// Policy What happens when a member is started and no sled with room meets the group's rule.
	//
	// - `allow`: the instance starts anyway, on the sled that comes closest.
	// - `fail`: the instance will not start. It stays stopped, and a later start may succeed.
	//
	// The same holds whenever a sled is picked for a member: under `fail`, it will not migrate to a sled that
	// breaks the rule.
	Policy GroupPolicy `json:"policy,omitempty,omitzero"`
}

// Heartbeat defines model for Heartbeat.
type Heartbeat struct {
	// VMMs Every VMM that the agent knows. When it is left out, nothing is compared.
	VMMs []VMMReport `json:"vmms,omitzero"`
}

// HeartbeatReply defines model for HeartbeatReply.
type HeartbeatReply struct {
	// IntervalSeconds When to send the next heartbeat.
	IntervalSeconds float64 `json:"interval_seconds"`

	// UnknownVMMs Reported VMMs that hold no reservation on this sled. The agent stops them.
	UnknownVMMs []openapi_types.UUID `json:"unknown_vmms"`
}

// HostClass defines model for HostClass.
type HostClass struct {
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description        `json:"description,omitempty,omitzero"`
	ID          openapi_types.UUID `json:"id"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// HostClassPage defines model for HostClassPage.
type HostClassPage struct {
	Items []HostClass `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// HostClassSettings defines model for HostClassSettings.
type HostClassSettings struct {
	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`
}

// Instance defines model for Instance.
type Instance struct {
	Accelerators       []AcceleratorRequest `json:"accelerators,omitzero"`
	AffinityGroups     []string             `json:"affinity_groups,omitzero"`
	AntiAffinityGroups []string             `json:"anti_affinity_groups,omitzero"`

	// AutoRestart Start the instance again if it is lost from a sled that has an agent. True by default.
	AutoRestart *bool `json:"auto_restart,omitempty"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch   string    `json:"cpu_arch,omitempty,omitzero"`
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement        `json:"hardware,omitempty,omitzero"`
	ID       openapi_types.UUID `json:"id"`

	// Image The file to boot, in the image directory of the sled's agent.
	Image string `json:"image,omitempty,omitzero"`

	// InstanceType The type to copy the size and hardware from, in place of `ncpus` and `memory`. Any `accelerators`,
	// `nics`, `hardware` and `prefer` that you give at creation are added to the type's.
	InstanceType string `json:"instance_type,omitempty,omitzero"`

	// LastRefusal Why the latest start was refused. It is cleared when the instance is next placed.
	LastRefusal *Refusal `json:"last_refusal"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// Node The instance is a node of a cluster, which alone starts, stops, changes and deletes it. With `host_class` it
	// stands for a whole sled: it has no size of its own, and no virtual machine is run for it.
	Node *NodeOf `json:"node,omitempty"`

	// OnlySleds The instance runs only on one of these sleds. An empty list allows any sled.
	OnlySleds []string `json:"only_sleds,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer  []Requirement `json:"prefer,omitzero"`
	Project string        `json:"project"`

	// Reservation What an instance holds on its sled or, as `target`, on the sled that it is moving to.
	Reservation *Reservation `json:"reservation"`

	// RunState `failed` means that the instance was running and was lost: it crashed, or its sled was expunged. An instance
	// that cannot be placed is never `failed` because of that.
	RunState RunState `json:"run_state"`

	// Sled The name of the sled that the instance is on.
	Sled string `json:"sled"`

	// SledLabels Keys of up to 253 characters, with values of up to 1,024.
	SledLabels Labels `json:"sled_labels,omitzero"`

	// Strategy How to choose between sleds that are otherwise equal. `pack` takes the fullest, and keeps instances off
	// accelerators and special NICs that they do not use. `spread` takes the emptiest. The operator sets the default.
	Strategy Strategy `json:"strategy,omitempty,omitzero"`

	// Target What an instance holds on its sled or, as `target`, on the sled that it is moving to.
	Target *Reservation `json:"target"`

	// UnmetPreferences The optional devices and wishes that its sled does not meet.
	UnmetPreferences []string `json:"unmet_preferences"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// InstanceBatch defines model for InstanceBatch.
type InstanceBatch struct {
	Instances []InstanceCreate `json:"instances"`
}

// InstanceCreate Needs `name`, and either `instance_type` or `ncpus` and `memory` (at least 1 MiB).
type InstanceCreate struct {
	Accelerators       []AcceleratorRequest `json:"accelerators,omitzero"`
	AffinityGroups     []string             `json:"affinity_groups,omitzero"`
	AntiAffinityGroups []string             `json:"anti_affinity_groups,omitzero"`

	// AutoRestart Start the instance again if it is lost from a sled that has an agent. True by default.
	AutoRestart *bool `json:"auto_restart,omitempty"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch string `json:"cpu_arch,omitempty,omitzero"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement `json:"hardware,omitempty,omitzero"`

	// Image The file to boot, in the image directory of the sled's agent.
	Image string `json:"image,omitempty,omitzero"`

	// InstanceType The type to copy the size and hardware from, in place of `ncpus` and `memory`. Any `accelerators`,
	// `nics`, `hardware` and `prefer` that you give at creation are added to the type's.
	InstanceType string `json:"instance_type,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// OnlySleds The instance runs only on one of these sleds. An empty list allows any sled.
	OnlySleds []string `json:"only_sleds,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer []Requirement `json:"prefer,omitzero"`

	// SledLabels Keys of up to 253 characters, with values of up to 1,024.
	SledLabels Labels `json:"sled_labels,omitzero"`

	// Start Start the instance too. False by default.
	Start bool `json:"start,omitempty,omitzero"`

	// Strategy How to choose between sleds that are otherwise equal. `pack` takes the fullest, and keeps instances off
	// accelerators and special NICs that they do not use. `spread` takes the emptiest. The operator sets the default.
	Strategy Strategy `json:"strategy,omitempty,omitzero"`
}

// InstanceList defines model for InstanceList.
type InstanceList struct {
	Items []Instance `json:"items"`
}

// InstancePage defines model for InstancePage.
type InstancePage struct {
	Items []Instance `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// InstanceSettings defines model for InstanceSettings.
type InstanceSettings struct {
	Accelerators       []AcceleratorRequest `json:"accelerators,omitzero"`
	AffinityGroups     []string             `json:"affinity_groups,omitzero"`
	AntiAffinityGroups []string             `json:"anti_affinity_groups,omitzero"`

	// AutoRestart Start the instance again if it is lost from a sled that has an agent. True by default.
	AutoRestart *bool `json:"auto_restart,omitempty"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch string `json:"cpu_arch,omitempty,omitzero"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement `json:"hardware,omitempty,omitzero"`

	// Image The file to boot, in the image directory of the sled's agent.
	Image string `json:"image,omitempty,omitzero"`

	// InstanceType The type to copy the size and hardware from, in place of `ncpus` and `memory`. Any `accelerators`,
	// `nics`, `hardware` and `prefer` that you give at creation are added to the type's.
	InstanceType string `json:"instance_type,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// OnlySleds The instance runs only on one of these sleds. An empty list allows any sled.
	OnlySleds []string `json:"only_sleds,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer []Requirement `json:"prefer,omitzero"`

	// SledLabels Keys of up to 253 characters, with values of up to 1,024.
	SledLabels Labels `json:"sled_labels,omitzero"`

	// Strategy How to choose between sleds that are otherwise equal. `pack` takes the fullest, and keeps instances off
	// accelerators and special NICs that they do not use. `spread` takes the emptiest. The operator sets the default.
	Strategy Strategy `json:"strategy,omitempty,omitzero"`
}

// InstanceType `attributes` are notes for your own tools, such as a disk size or a price. They do not affect placement.
type InstanceType struct {
	Accelerators []AcceleratorRequest `json:"accelerators,omitzero"`

	// Attributes Keys of up to 253 characters, with values of up to 1,024.
	Attributes Labels `json:"attributes,omitzero"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch   string    `json:"cpu_arch,omitempty,omitzero"`
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement        `json:"hardware,omitempty,omitzero"`
	ID       openapi_types.UUID `json:"id"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer []Requirement `json:"prefer,omitzero"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// InstanceTypePage defines model for InstanceTypePage.
type InstanceTypePage struct {
	Items []InstanceType `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// InstanceTypeSettings A new type needs `name`, `ncpus` and `memory`.
type InstanceTypeSettings struct {
	Accelerators []AcceleratorRequest `json:"accelerators,omitzero"`

	// Attributes Keys of up to 253 characters, with values of up to 1,024.
	Attributes Labels `json:"attributes,omitzero"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch string `json:"cpu_arch,omitempty,omitzero"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement `json:"hardware,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer []Requirement `json:"prefer,omitzero"`
}

// Labels Keys of up to 253 characters, with values of up to 1,024.
type Labels map[string]string

// MappedSled defines model for MappedSled.
type MappedSled struct {
	// AcceleratorsUsed Absent if the sled has none.
	AcceleratorsUsed *float64 `json:"accelerators_used,omitempty"`

	// Health An `unreachable` sled has missed its heartbeats. It keeps what it holds and takes no more.
	Health       SledHealth `json:"health"`
	Name         string     `json:"name"`
	OverCapacity bool       `json:"over_capacity"`

	// Policy - `in_service`: takes new instances.
	// - `cordoned`: keeps what it holds and takes no more.
	// - `expunged`: final. This is your word that the host is off: its reservations are released, and its instances
	//   become `failed` and may restart elsewhere.
	Policy  SledPolicy `json:"policy"`
	Rack    string     `json:"rack"`
	RAMUsed float64    `json:"ram_used"`

	// ThreadsUsed The part that is reserved, from 0 to 1.
	ThreadsUsed float64 `json:"threads_used"`
	Zone        string  `json:"zone"`
}

// Migration defines model for Migration.
type Migration struct {
	// Sled Where to move. By default the best sled is chosen, as for a start.
	Sled string `json:"sled,omitempty,omitzero"`
}

// Move defines model for Move.
type Move struct {
	From     string `json:"from"`
	Instance string `json:"instance"`
	Project  string `json:"project"`

	// Saga The migration, once it has begun.
	Saga  openapi_types.UUID `json:"saga,omitempty,omitzero"`
	State MoveState          `json:"state"`
	To    string             `json:"to"`
}

// MoveState defines model for MoveState.
type MoveState string

// NIC A number of like NICs.
type NIC struct {
	// Count By default 1.
	Count int `json:"count,omitempty,omitzero"`

	// Mbps The speed of each, in megabits a second.
	Mbps int `json:"mbps"`

	// Type Example: ethernet
	Type string `json:"type"`
}

// NICRequest Bandwidth to reserve on one NIC. Two entries may be given the same NIC.
type NICRequest struct {
	// Mbps Megabits a second. Without it, the sled needs a NIC of this type but nothing is reserved.
	Mbps int `json:"mbps,omitempty,omitzero"`

	// Optional Take this bandwidth if it is free, and otherwise start without it.
	Optional bool `json:"optional,omitempty,omitzero"`

	// Type Example: infiniband
	Type string `json:"type"`
}

// NICShare Bandwidth on one NIC.
type NICShare struct {
	// Index Which of the sled's NICs, counted from 0 in the order in which they were first registered.
	Index int    `json:"index"`
	Mbps  int    `json:"mbps"`
	Type  string `json:"type"`
}

// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
type Name = string

// NearMiss defines model for NearMiss.
type NearMiss struct {
	Asked   Amounts  `json:"asked"`
	Free    Amounts  `json:"free"`
	Reasons []Reason `json:"reasons"`
	Sled    string   `json:"sled"`
}

// NextPage The `page_token` for the next page, or null on the last one.
type NextPage = string

// Node defines model for Node.
type Node struct {
	// Name Also the name of its instance.
	Name string `json:"name"`

	// RunState `failed` means that the instance was running and was lost: it crashed, or its sled was expunged. An instance
	// that cannot be placed is never `failed` because of that.
	RunState RunState `json:"run_state"`
	Sled     string   `json:"sled"`
}

// NodeOf The instance is a node of a cluster, which alone starts, stops, changes and deletes it. With `host_class` it
// stands for a whole sled: it has no size of its own, and no virtual machine is run for it.
type NodeOf struct {
	Cluster   string `json:"cluster"`
	HostClass string `json:"host_class,omitempty,omitzero"`
	NodeSet   string `json:"node_set"`
}

// NodeSet A number of like nodes. Each is a whole sled of the `host_class`, or an instance of the `instance_type`.
type NodeSet struct {
	HostClass    string `json:"host_class,omitempty,omitzero"`
	InstanceType string `json:"instance_type,omitempty,omitzero"`
	Size         *int   `json:"size,omitempty"`

	// Spread What the members share, or do not share. By default `sled`.
	Spread FailureDomain `json:"spread,omitempty,omitzero"`
}

// NodeSetStatus `size` counts the nodes that run. `nodes` also lists those that are starting or stopping.
type NodeSetStatus struct {
	HostClass    string `json:"host_class,omitempty,omitzero"`
	InstanceType string `json:"instance_type,omitempty,omitzero"`
	Nodes        []Node `json:"nodes"`
	Size         *int   `json:"size,omitempty"`

	// Spread What the members share, or do not share. By default `sled`.
	Spread FailureDomain `json:"spread,omitempty,omitzero"`
}

// NodeSets Node sets by name, with up to 1,000 nodes in all. A set with `spread` keeps its nodes as evenly over those
// failure domains as room allows.
type NodeSets map[string]NodeSet

// PlacedMember defines model for PlacedMember.
type PlacedMember struct {
	Instance string `json:"instance"`
	Sled     string `json:"sled"`
}

// Placement If the instance is on no sled and none could take it, there is only a `refusal`.
type Placement struct {
	// Best How a sled does for an instance. `verdict` is of the sled asked about, and `best` of the one that ranks first now.
	Best *Verdict `json:"best"`

	// Detail The answer, for people.
	Detail   string `json:"detail"`
	Instance string `json:"instance"`

	// Refusal Why something did not succeed.
	Refusal *Cause `json:"refusal"`

	// Sled The sled that the instance is on.
	Sled string `json:"sled"`

	// Verdict How a sled does for an instance. `verdict` is of the sled asked about, and `best` of the one that ranks first now.
	Verdict *Verdict `json:"verdict"`
}

// Preview defines model for Preview.
type Preview struct {
	// Refusal Why something did not succeed.
	Refusal          *Cause   `json:"refusal"`
	Sled             string   `json:"sled"`
	UnmetPreferences []string `json:"unmet_preferences"`
}

// Problem An error in the form of RFC 9457.
type Problem struct {
	// Batch Which instance of a batch the explanation is about, with the others placed as well as they could be.
	Batch *BatchRefusal `json:"batch,omitempty"`

	// Code Later releases may add codes. Go by `retryable` for one that you do not know.
	Code ErrorCode `json:"code"`

	// Detail One sentence for people.
	Detail string `json:"detail"`

	// Explanation Why no sled can take the instance now.
	Explanation *Explanation `json:"explanation,omitempty"`

	// Field The field or parameter at fault, if there is one.
	Field string `json:"field,omitempty,omitzero"`

	// RequestID Finds this request in the server's logs. Every reply also has it in `X-Request-Id`.
	RequestID string `json:"request_id"`

	// Retryable Whether the same request may succeed later.
	Retryable bool   `json:"retryable"`
	Status    int    `json:"status"`
	Title     string `json:"title"`

	// Type Example: about:blank
	Type string `json:"type"`
}

// Project `usage` is what counts against the quota. A project with no quota has none.
type Project struct {
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description        `json:"description,omitempty,omitzero"`
	ID          openapi_types.UUID `json:"id"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// Quota The most that a project's instances may have reserved at once. What is left out has no limit. Stopped instances
	// do not count, and one that is moving counts once. Lowering a quota stops nothing.
	Quota Quota `json:"quota,omitempty,omitzero"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`

	// Usage The most that a project's instances may have reserved at once. What is left out has no limit. Stopped instances
	// do not count, and one that is moving counts once. Lowering a quota stops nothing.
	Usage Quota `json:"usage,omitempty,omitzero"`
}

// ProjectPage defines model for ProjectPage.
type ProjectPage struct {
	Items []Project `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// ProjectSettings defines model for ProjectSettings.
type ProjectSettings struct {
	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// Quota The most that a project's instances may have reserved at once. What is left out has no limit. Stopped instances
	// do not count, and one that is moving counts once. Lowering a quota stops nothing.
	Quota Quota `json:"quota,omitempty,omitzero"`
}

// Quota The most that a project's instances may have reserved at once. What is left out has no limit. Stopped instances
// do not count, and one that is moving counts once. Lowering a quota stops nothing.
type Quota struct {
	// Accelerators In devices, counting shares.
	Accelerators *float64 `json:"accelerators,omitempty"`
	Instances    *int64   `json:"instances,omitempty"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory  Size   `json:"memory,omitempty,omitzero"`
	Threads *int64 `json:"threads,omitempty"`
}

// Reason Why a sled was ruled out, in the order in which causes are counted. Later releases may add to these.
type Reason string

// ReasonCount defines model for ReasonCount.
type ReasonCount struct {
	// Constraint What was asked, where the reason alone does not say.
	//
	// Example: cpu.flag contains avx512f
	Constraint string `json:"constraint,omitempty,omitzero"`

	// Reason Why a sled was ruled out, in the order in which causes are counted. Later releases may add to these.
	Reason Reason `json:"reason"`
	Sleds  int    `json:"sleds"`
}

// Record defines model for Record.
type Record struct {
	CreatedAt time.Time          `json:"created_at"`
	ID        openapi_types.UUID `json:"id"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// Refusal Why the latest start was refused. It is cleared when the instance is next placed.
type Refusal struct {
	// Batch Which instance of a batch the explanation is about, with the others placed as well as they could be.
	Batch *BatchRefusal `json:"batch,omitempty"`

	// Code Later releases may add codes. Go by `retryable` for one that you do not know.
	Code ErrorCode `json:"code"`

	// Detail One sentence for people.
	Detail string `json:"detail"`

	// Explanation Why no sled can take the instance now.
	Explanation *Explanation `json:"explanation,omitempty"`

	// Field The field or parameter at fault, if there is one.
	Field     string    `json:"field,omitempty,omitzero"`
	RefusedAt time.Time `json:"refused_at"`

	// Retryable Whether the same request may succeed later.
	Retryable bool   `json:"retryable"`
	Status    int    `json:"status"`
	Title     string `json:"title"`

	// Type Example: about:blank
	Type string `json:"type"`
}

// Relaxation Setting the instance's `field` to `value` would let it be placed now.
type Relaxation struct {
	// Detail Example: ask for 8 vCPUs instead of 16
	Detail string `json:"detail"`

	// Field Example: ncpus
	Field string `json:"field"`

	// Value The whole new value of the field.
	Value FieldValue `json:"value"`
}

// Reservation What an instance holds on its sled or, as `target`, on the sled that it is moving to.
type Reservation struct {
	Accelerators    []AcceleratorShare `json:"accelerators"`
	HardwareThreads int                `json:"hardware_threads"`
	NICs            []NICShare         `json:"nics"`
	ReservoirRAM    int64              `json:"reservoir_ram"`
	Sled            string             `json:"sled"`

	// VMMID Identifies this run of the instance. Each start and each migration makes a new one.
	VMMID openapi_types.UUID `json:"vmm_id"`
}

// Risk defines model for Risk.
type Risk struct {
	Domain string `json:"domain"`

	// FailureDomain What the members share, or do not share. By default `sled`.
	FailureDomain FailureDomain `json:"failure_domain"`
	Instances     int           `json:"instances"`
	Sleds         int           `json:"sleds"`

	// Stranded Up to 1,000 of them.
	Stranded []StrandedInstance `json:"stranded"`

	// StrandedCount How many of its instances would find no other sled.
	StrandedCount int `json:"stranded_count"`
}

// RiskPage defines model for RiskPage.
type RiskPage struct {
	Items []Risk `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// Role - `admin` may do everything.
// - `viewer` may read everything but tokens.
// - `project` manages the instances and groups of one project, reads instance types, and sees no other project.
// - `sled` registers one sled, reads it and sends its heartbeats.
type Role string

// RoomPlan defines model for RoomPlan.
type RoomPlan struct {
	Moves []Move `json:"moves"`

	// Refusal Why something did not succeed.
	Refusal *Cause `json:"refusal"`

	// Sled Where the instance would then fit. With no moves, it fits already.
	Sled string `json:"sled"`
}

// RoomRequest Either `instance`, or the fields of a create, in which `name` may be left out.
type RoomRequest struct {
	Accelerators       []AcceleratorRequest `json:"accelerators,omitzero"`
	AffinityGroups     []string             `json:"affinity_groups,omitzero"`
	AntiAffinityGroups []string             `json:"anti_affinity_groups,omitzero"`

	// AutoRestart Start the instance again if it is lost from a sled that has an agent. True by default.
	AutoRestart *bool `json:"auto_restart,omitempty"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch string `json:"cpu_arch,omitempty,omitzero"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement `json:"hardware,omitempty,omitzero"`

	// Image The file to boot, in the image directory of the sled's agent.
	Image string `json:"image,omitempty,omitzero"`

	// Instance An instance that is stopped or failed.
	Instance string `json:"instance,omitempty,omitzero"`

	// InstanceType The type to copy the size and hardware from, in place of `ncpus` and `memory`. Any `accelerators`,
	// `nics`, `hardware` and `prefer` that you give at creation are added to the type's.
	InstanceType string `json:"instance_type,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// OnlySleds The instance runs only on one of these sleds. An empty list allows any sled.
	OnlySleds []string `json:"only_sleds,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer []Requirement `json:"prefer,omitzero"`

	// SledLabels Keys of up to 253 characters, with values of up to 1,024.
	SledLabels Labels `json:"sled_labels,omitzero"`

	// Start Start the instance too. False by default.
	Start bool `json:"start,omitempty,omitzero"`

	// Strategy How to choose between sleds that are otherwise equal. `pack` takes the fullest, and keeps instances off
	// accelerators and special NICs that they do not use. `spread` takes the emptiest. The operator sets the default.
	Strategy Strategy `json:"strategy,omitempty,omitzero"`
}

// RunState `failed` means that the instance was running and was lost: it crashed, or its sled was expunged. An instance
// that cannot be placed is never `failed` because of that.
type RunState string

// Saga A list of steps. If one fails, it and those before it are undone.
type Saga struct {
	CreatedAt time.Time `json:"created_at"`

	// Error Why something did not succeed.
	Error      *Cause             `json:"error"`
	ID         openapi_types.UUID `json:"id"`
	Instance   string             `json:"instance"`
	InstanceID openapi_types.UUID `json:"instance_id"`
	Kind       SagaKind           `json:"kind"`
	Project    string             `json:"project"`
	State      SagaState          `json:"state"`
	Steps      []SagaStep         `json:"steps"`

	// Stuck A step that cannot be given up keeps failing. It is still being retried.
	Stuck     bool      `json:"stuck"`
	UpdatedAt time.Time `json:"updated_at"`
}

// SagaKind defines model for SagaKind.
type SagaKind string

// SagaPage defines model for SagaPage.
type SagaPage struct {
	Items []Saga `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// SagaState defines model for SagaState.
type SagaState string

// SagaStep defines model for SagaStep.
type SagaStep struct {
	// Attempts How often the current step, or its undo, has failed.
	Attempts int `json:"attempts,omitempty,omitzero"`

	// LastError Why it last failed.
	LastError string    `json:"last_error,omitempty,omitzero"`
	Name      string    `json:"name"`
	State     StepState `json:"state"`
}

// Shape The size of an instance and the hardware that it needs.
type Shape struct {
	Accelerators []AcceleratorRequest `json:"accelerators,omitzero"`

	// CPUArch The sled's architecture, by default `x86_64`. `amd64` and `arm64` mean `x86_64` and `aarch64`.
	CPUArch string `json:"cpu_arch,omitempty,omitzero"`

	// Hardware A description of a sled in the hardware language, such as `{"cpu": {"flag": ["avx2"]}, "memory": ">= 256 GiB"}`.
	// Replies give it in a canonical spelling.
	Hardware Requirement `json:"hardware,omitempty,omitzero"`

	// Memory A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	Memory Size `json:"memory,omitempty,omitzero"`

	// NCPUs Virtual CPUs. Each reserves one thread. An instance never gets more than its sled's `hardware_threads`.
	NCPUs int          `json:"ncpus,omitempty,omitzero"`
	NICs  []NICRequest `json:"nics,omitzero"`

	// Prefer Wishes about the sled. The sled that meets the most is chosen, and between equals the earlier wish wins.
	// The instance starts even if none is met.
	Prefer []Requirement `json:"prefer,omitzero"`
}

// Sled defines model for Sled.
type Sled struct {
	// Accelerators Up to 64 devices in all.
	Accelerators []Accelerator `json:"accelerators,omitzero"`

	// AgentCertificate The agent's TLS certificate, in PEM. If given, it is the only one trusted. Replies never show it.
	AgentCertificate string `json:"agent_certificate,omitempty,omitzero"`

	// AgentSecret What the agent demands of its callers. Replies never show it.
	AgentSecret string `json:"agent_secret,omitempty,omitzero"`

	// AgentURL Where the sled's agent listens: `https`, or `http` on loopback. Without it, or with `""`, the sled is
	// unmanaged: you launch and stop its virtual machines yourself.
	AgentURL *string `json:"agent_url,omitempty"`
	CPU      CPU     `json:"cpu,omitempty,omitzero"`

	// CPUOvercommit How many virtual CPUs each hardware thread may carry. By default 1. Memory is never overcommitted.
	CPUOvercommit float64   `json:"cpu_overcommit,omitempty,omitzero"`
	CreatedAt     time.Time `json:"created_at"`

	// Facts Whatever else the hardware language can ask about, in its shape: `{"tpm": {"version": "2.0"}}`. The sled's
	// name, memory, threads, `cpu`, accelerators and NICs are facts already.
	Facts Facts `json:"facts,omitempty,omitzero"`

	// Free What is not reserved, overcommit included, with an entry for each device.
	Free            Free `json:"free"`
	HardwareThreads int  `json:"hardware_threads,omitempty,omitzero"`

	// Health An `unreachable` sled has missed its heartbeats. It keeps what it holds and takes no more.
	Health SledHealth `json:"health"`

	// HeldWhole The sled is a node of a cluster, and takes nothing else.
	HeldWhole bool               `json:"held_whole"`
	HostClass string             `json:"host_class,omitempty,omitzero"`
	ID        openapi_types.UUID `json:"id"`

	// Labels Keys of up to 253 characters, with values of up to 1,024.
	Labels Labels `json:"labels,omitzero"`

	// Name If given, it must be the sled's name.
	Name string `json:"name,omitempty,omitzero"`

	// NICs Up to 64 NICs in all.
	NICs []NIC `json:"nics,omitzero"`

	// OverCapacity The sled has shrunk below what it holds, and takes no more until that is no longer so.
	OverCapacity bool `json:"over_capacity"`

	// Policy - `in_service`: takes new instances.
	// - `cordoned`: keeps what it holds and takes no more.
	// - `expunged`: final. This is your word that the host is off: its reservations are released, and its instances
	//   become `failed` and may restart elsewhere.
	Policy SledPolicy `json:"policy,omitempty,omitzero"`

	// Rack By default `default`. Racks of one name in two zones are two racks.
	Rack string `json:"rack,omitempty,omitzero"`

	// ReservoirRAM A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	ReservoirRAM Size `json:"reservoir_ram,omitempty,omitzero"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`

	// Zone By default `default`.
	Zone string `json:"zone,omitempty,omitzero"`
}

// SledHealth An `unreachable` sled has missed its heartbeats. It keeps what it holds and takes no more.
type SledHealth string

// SledPage defines model for SledPage.
type SledPage struct {
	Items []Sled `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// SledPolicy - `in_service`: takes new instances.
//   - `cordoned`: keeps what it holds and takes no more.
//   - `expunged`: final. This is your word that the host is off: its reservations are released, and its instances
//     become `failed` and may restart elsewhere.
type SledPolicy string

// SledSettings Example: {"hardware_threads":128,"rack":"r1","reservoir_ram":"768 GiB","zone":"z1"}
type SledSettings struct {
	// Accelerators Up to 64 devices in all.
	Accelerators []Accelerator `json:"accelerators,omitzero"`

	// AgentCertificate The agent's TLS certificate, in PEM. If given, it is the only one trusted. Replies never show it.
	AgentCertificate string `json:"agent_certificate,omitempty,omitzero"`

	// AgentSecret What the agent demands of its callers. Replies never show it.
	AgentSecret string `json:"agent_secret,omitempty,omitzero"`

	// AgentURL Where the sled's agent listens: `https`, or `http` on loopback. Without it, or with `""`, the sled is
	// unmanaged: you launch and stop its virtual machines yourself.
	AgentURL *string `json:"agent_url,omitempty"`
	CPU      CPU     `json:"cpu,omitempty,omitzero"`

	// CPUOvercommit How many virtual CPUs each hardware thread may carry. By default 1. Memory is never overcommitted.
	CPUOvercommit float64 `json:"cpu_overcommit,omitempty,omitzero"`

	// Facts Whatever else the hardware language can ask about, in its shape: `{"tpm": {"version": "2.0"}}`. The sled's
	// name, memory, threads, `cpu`, accelerators and NICs are facts already.
	Facts           Facts  `json:"facts,omitempty,omitzero"`
	HardwareThreads int    `json:"hardware_threads,omitempty,omitzero"`
	HostClass       string `json:"host_class,omitempty,omitzero"`

	// Labels Keys of up to 253 characters, with values of up to 1,024.
	Labels Labels `json:"labels,omitzero"`

	// Name If given, it must be the sled's name.
	Name string `json:"name,omitempty,omitzero"`

	// NICs Up to 64 NICs in all.
	NICs []NIC `json:"nics,omitzero"`

	// Rack By default `default`. Racks of one name in two zones are two racks.
	Rack string `json:"rack,omitempty,omitzero"`

	// ReservoirRAM A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	ReservoirRAM Size `json:"reservoir_ram,omitempty,omitzero"`

	// Zone By default `default`.
	Zone string `json:"zone,omitempty,omitzero"`
}

// SledUpdate defines model for SledUpdate.
type SledUpdate struct {
	// Accelerators Up to 64 devices in all.
	Accelerators []Accelerator `json:"accelerators,omitzero"`

	// AgentCertificate The agent's TLS certificate, in PEM. If given, it is the only one trusted. Replies never show it.
	AgentCertificate string `json:"agent_certificate,omitempty,omitzero"`

	// AgentSecret What the agent demands of its callers. Replies never show it.
	AgentSecret string `json:"agent_secret,omitempty,omitzero"`

	// AgentURL Where the sled's agent listens: `https`, or `http` on loopback. Without it, or with `""`, the sled is
	// unmanaged: you launch and stop its virtual machines yourself.
	AgentURL *string `json:"agent_url,omitempty"`
	CPU      CPU     `json:"cpu,omitempty,omitzero"`

	// CPUOvercommit How many virtual CPUs each hardware thread may carry. By default 1. Memory is never overcommitted.
	CPUOvercommit float64 `json:"cpu_overcommit,omitempty,omitzero"`

	// Facts Whatever else the hardware language can ask about, in its shape: `{"tpm": {"version": "2.0"}}`. The sled's
	// name, memory, threads, `cpu`, accelerators and NICs are facts already.
	Facts           Facts  `json:"facts,omitempty,omitzero"`
	HardwareThreads int    `json:"hardware_threads,omitempty,omitzero"`
	HostClass       string `json:"host_class,omitempty,omitzero"`

	// Labels Keys of up to 253 characters, with values of up to 1,024.
	Labels Labels `json:"labels,omitzero"`

	// Name If given, it must be the sled's name.
	Name string `json:"name,omitempty,omitzero"`

	// NICs Up to 64 NICs in all.
	NICs []NIC `json:"nics,omitzero"`

	// Policy - `in_service`: takes new instances.
	// - `cordoned`: keeps what it holds and takes no more.
	// - `expunged`: final. This is your word that the host is off: its reservations are released, and its instances
	//   become `failed` and may restart elsewhere.
	Policy SledPolicy `json:"policy,omitempty,omitzero"`

	// Rack By default `default`. Racks of one name in two zones are two racks.
	Rack string `json:"rack,omitempty,omitzero"`

	// ReservoirRAM A number of bytes, or a string such as `"16 GiB"`, `"16Gi"` or `"16GB"` (GB is 10^9). Replies give bytes.
	ReservoirRAM Size `json:"reservoir_ram,omitempty,omitzero"`

	// Zone By default `default`.
	Zone string `json:"zone,omitempty,omitzero"`
}

// StepState defines model for StepState.
type StepState string

// StrandedInstance defines model for StrandedInstance.
type StrandedInstance struct {
	// Code Later releases may add codes. Go by `retryable` for one that you do not know.
	Code     ErrorCode `json:"code"`
	Instance string    `json:"instance"`
	Project  string    `json:"project"`
}

// Strategy How to choose between sleds that are otherwise equal. `pack` takes the fullest, and keeps instances off
// accelerators and special NICs that they do not use. `spread` takes the emptiest. The operator sets the default.
type Strategy string

// StuckInstance defines model for StuckInstance.
type StuckInstance struct {
	Instance string `json:"instance"`
	Project  string `json:"project"`

	// Refusal Why something did not succeed.
	Refusal *Cause `json:"refusal"`
}

// Token defines model for Token.
type Token struct {
	CreatedAt time.Time `json:"created_at"`

	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// ExpiresAt When the token stops working. By default, never.
	ExpiresAt time.Time          `json:"expires_at,omitempty,omitzero"`
	ID        openapi_types.UUID `json:"id"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// Project For the role `project`, which one.
	Project string `json:"project,omitempty,omitzero"`

	// Role - `admin` may do everything.
	// - `viewer` may read everything but tokens.
	// - `project` manages the instances and groups of one project, reads instance types, and sees no other project.
	// - `sled` registers one sled, reads it and sends its heartbeats.
	Role Role `json:"role,omitempty,omitzero"`

	// Sled For the role `sled`, its name. The sled need not be registered yet.
	Sled string `json:"sled,omitempty,omitzero"`

	// Token The secret for `Authorization: Bearer`. Only the reply to a create has it.
	Token string `json:"token,omitempty,omitzero"`

	// UpdatedAt When the object's settings last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// TokenPage defines model for TokenPage.
type TokenPage struct {
	Items []Token `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// TokenSettings A new token needs `name` and `role`.
type TokenSettings struct {
	// Description Free text for people.
	Description Description `json:"description,omitempty,omitzero"`

	// ExpiresAt When the token stops working. By default, never.
	ExpiresAt time.Time `json:"expires_at,omitempty,omitzero"`

	// Name Letters, digits, `-`, `_` and `.`, starting with a letter or digit. It cannot be a UUID.
	Name Name `json:"name,omitempty,omitzero"`

	// Project For the role `project`, which one.
	Project string `json:"project,omitempty,omitzero"`

	// Role - `admin` may do everything.
	// - `viewer` may read everything but tokens.
	// - `project` manages the instances and groups of one project, reads instance types, and sees no other project.
	// - `sled` registers one sled, reads it and sends its heartbeats.
	Role Role `json:"role,omitempty,omitzero"`

	// Sled For the role `sled`, its name. The sled need not be registered yet.
	Sled string `json:"sled,omitempty,omitzero"`
}

// VMMReport defines model for VMMReport.
type VMMReport struct {
	ID openapi_types.UUID `json:"id"`

	// State Example: running
	State string `json:"state"`
}

// Verdict How a sled does for an instance. `verdict` is of the sled asked about, and `best` of the one that ranks first now.
type Verdict struct {
	Asked    Amounts `json:"asked"`
	Eligible bool    `json:"eligible"`
	Free     Amounts `json:"free"`

	// Reasons All that rules the sled out.
	Reasons []ReasonCount `json:"reasons"`
	Sled    string        `json:"sled"`

	// SoftScore The affinity peers less the anti-affinity peers in its failure domains, for groups whose policy is `allow`.
	SoftScore        int      `json:"soft_score"`
	UnmetPreferences []string `json:"unmet_preferences"`
}

// Violation defines model for Violation.
type Violation struct {
	Detail    string        `json:"detail"`
	Group     string        `json:"group,omitempty,omitzero"`
	Instances []string      `json:"instances"`
	Kind      ViolationKind `json:"kind"`
	Project   string        `json:"project,omitempty,omitzero"`
	Sled      string        `json:"sled,omitempty,omitzero"`
}

// ViolationKind defines model for ViolationKind.
type ViolationKind string

// ViolationPage defines model for ViolationPage.
type ViolationPage struct {
	Items []Violation `json:"items"`

	// NextPage The `page_token` for the next page, or null on the last one.
	NextPage NextPage `json:"next_page"`
}

// ClusterRef defines model for ClusterRef.
type ClusterRef = string

// ClusterTemplateRef defines model for ClusterTemplateRef.
type ClusterTemplateRef = string

// GroupRef defines model for GroupRef.
type GroupRef = string

// HostClassRef defines model for HostClassRef.
type HostClassRef = string

// IdempotencyKey defines model for IdempotencyKey.
type IdempotencyKey = string

// IfMatch defines model for IfMatch.
type IfMatch = string

// InProject defines model for InProject.
type InProject = string

// InstanceRef defines model for InstanceRef.
type InstanceRef = string

// InstanceTypeRef defines model for InstanceTypeRef.
type InstanceTypeRef = string

// Limit defines model for Limit.
type Limit = int

// PageToken defines model for PageToken.
type PageToken = string

// Prefer defines model for Prefer.
type Prefer = string

// ProjectRef defines model for ProjectRef.
type ProjectRef = string

// SagaID defines model for SagaID.
type SagaID = string

// SledRef defines model for SledRef.
type SledRef = string

// TokenRef defines model for TokenRef.
type TokenRef = string

// UpdateMask defines model for UpdateMask.
type UpdateMask = string

// Wait defines model for Wait.
type Wait = time.Duration

// Accepted A list of steps. If one fails, it and those before it are undone.
type Accepted = Saga

// ClusterReply defines model for ClusterReply.
type ClusterReply = Cluster

// ClusterTemplateReply defines model for ClusterTemplateReply.
type ClusterTemplateReply = ClusterTemplate

// DrainReply defines model for DrainReply.
type DrainReply = Drain

// Failed An error in the form of RFC 9457.
type Failed = Problem

// GroupReply defines model for GroupReply.
type GroupReply = Group

// HostClassReply defines model for HostClassReply.
type HostClassReply = HostClass

// InstanceReply defines model for InstanceReply.
type InstanceReply = Instance

// InstanceTypeReply `attributes` are notes for your own tools, such as a disk size or a price. They do not affect placement.
type InstanceTypeReply = InstanceType

// ProjectReply `usage` is what counts against the quota. A project with no quota has none.
type ProjectReply = Project

// Refused An error in the form of RFC 9457.
type Refused = Problem

// SledReply defines model for SledReply.
type SledReply = Sled

// TokenReply defines model for TokenReply.
type TokenReply = Token

// ListAffinityGroupsParams defines parameters for ListAffinityGroups.
type ListAffinityGroupsParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Policy Only groups with this policy.
	Policy GroupPolicy `form:"policy,omitempty" json:"policy,omitempty,omitzero"`

	// Instance Only groups that this instance belongs to.
	Instance string `form:"instance,omitempty" json:"instance,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// CreateAffinityGroupParams defines parameters for CreateAffinityGroup.
type CreateAffinityGroupParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteAffinityGroupParams defines parameters for DeleteAffinityGroup.
type DeleteAffinityGroupParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// GetAffinityGroupParams defines parameters for GetAffinityGroup.
type GetAffinityGroupParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// UpdateAffinityGroupParams defines parameters for UpdateAffinityGroup.
type UpdateAffinityGroupParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListAffinityGroupMembersParams defines parameters for ListAffinityGroupMembers.
type ListAffinityGroupMembersParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// RemoveAffinityGroupMemberParams defines parameters for RemoveAffinityGroupMember.
type RemoveAffinityGroupMemberParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// GetAffinityGroupMemberParams defines parameters for GetAffinityGroupMember.
type GetAffinityGroupMemberParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// AddAffinityGroupMemberParams defines parameters for AddAffinityGroupMember.
type AddAffinityGroupMemberParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// ListAntiAffinityGroupsParams defines parameters for ListAntiAffinityGroups.
type ListAntiAffinityGroupsParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Policy Only groups with this policy.
	Policy GroupPolicy `form:"policy,omitempty" json:"policy,omitempty,omitzero"`

	// Instance Only groups that this instance belongs to.
	Instance string `form:"instance,omitempty" json:"instance,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// CreateAntiAffinityGroupParams defines parameters for CreateAntiAffinityGroup.
type CreateAntiAffinityGroupParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteAntiAffinityGroupParams defines parameters for DeleteAntiAffinityGroup.
type DeleteAntiAffinityGroupParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// GetAntiAffinityGroupParams defines parameters for GetAntiAffinityGroup.
type GetAntiAffinityGroupParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// UpdateAntiAffinityGroupParams defines parameters for UpdateAntiAffinityGroup.
type UpdateAntiAffinityGroupParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListAntiAffinityGroupMembersParams defines parameters for ListAntiAffinityGroupMembers.
type ListAntiAffinityGroupMembersParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// RemoveAntiAffinityGroupMemberParams defines parameters for RemoveAntiAffinityGroupMember.
type RemoveAntiAffinityGroupMemberParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// GetAntiAffinityGroupMemberParams defines parameters for GetAntiAffinityGroupMember.
type GetAntiAffinityGroupMemberParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// AddAntiAffinityGroupMemberParams defines parameters for AddAntiAffinityGroupMember.
type AddAntiAffinityGroupMemberParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// GetCapacityParams defines parameters for GetCapacity.
type GetCapacityParams struct {
	// InstanceType Also count how many more instances of this type would start in the project.
	InstanceType string `form:"instance_type,omitempty" json:"instance_type,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// ListClusterTemplatesParams defines parameters for ListClusterTemplates.
type ListClusterTemplatesParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`
}

// CreateClusterTemplateParams defines parameters for CreateClusterTemplate.
type CreateClusterTemplateParams struct {
	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteClusterTemplateParams defines parameters for DeleteClusterTemplate.
type DeleteClusterTemplateParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// UpdateClusterTemplateParams defines parameters for UpdateClusterTemplate.
type UpdateClusterTemplateParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListClustersParams defines parameters for ListClusters.
type ListClustersParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// CreateClusterParams defines parameters for CreateCluster.
type CreateClusterParams struct {
	// Wait How long to wait for room, such as `30s`, up to `10m`. The reply comes as soon as the request is placed, or is
	// its last refusal. Hanging up ends the wait. `no_matching_hardware` is not waited on.
	Wait Wait `form:"wait,omitempty" json:"wait,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteClusterParams defines parameters for DeleteCluster.
type DeleteClusterParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// GetClusterParams defines parameters for GetCluster.
type GetClusterParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// UpdateClusterParams defines parameters for UpdateCluster.
type UpdateClusterParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListEventsParams defines parameters for ListEvents.
type ListEventsParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// After Only events after this id, or with `now`, only future ones. By default, all that are kept.
	After string `form:"after,omitempty" json:"after,omitempty,omitzero"`

	// NewestFirst List backwards from the latest event. Not for streams.
	NewestFirst bool `form:"newest_first,omitempty" json:"newest_first,omitempty,omitzero"`

	// Project Only events of this project. By default, all that you can see.
	Project string `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Type Only events of this type, such as `instance.refused`, or about this kind of object, such as `sled`.
	Type string `form:"type,omitempty" json:"type,omitempty,omitzero"`

	// Name Only events about objects of this name.
	Name string `form:"name,omitempty" json:"name,omitempty,omitzero"`
}

// ListHostClassesParams defines parameters for ListHostClasses.
type ListHostClassesParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`
}

// CreateHostClassParams defines parameters for CreateHostClass.
type CreateHostClassParams struct {
	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteHostClassParams defines parameters for DeleteHostClass.
type DeleteHostClassParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// UpdateHostClassParams defines parameters for UpdateHostClass.
type UpdateHostClassParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// CreateInstanceBatchParams defines parameters for CreateInstanceBatch.
type CreateInstanceBatchParams struct {
	// Wait How long to wait for room, such as `30s`, up to `10m`. The reply comes as soon as the request is placed, or is
	// its last refusal. Hanging up ends the wait. `no_matching_hardware` is not waited on.
	Wait Wait `form:"wait,omitempty" json:"wait,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Prefer With `respond-async`, the reply is a 202 as soon as the saga has begun.
	Prefer Prefer `json:"Prefer,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// ListInstanceTypesParams defines parameters for ListInstanceTypes.
type ListInstanceTypesParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// CPUArch Only types of this architecture.
	CPUArch string `form:"cpu_arch,omitempty" json:"cpu_arch,omitempty,omitzero"`
}

// CreateInstanceTypeParams defines parameters for CreateInstanceType.
type CreateInstanceTypeParams struct {
	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteInstanceTypeParams defines parameters for DeleteInstanceType.
type DeleteInstanceTypeParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// UpdateInstanceTypeParams defines parameters for UpdateInstanceType.
type UpdateInstanceTypeParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListInstancesParams defines parameters for ListInstances.
type ListInstancesParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Sled Only instances on this sled.
	Sled string `form:"sled,omitempty" json:"sled,omitempty,omitzero"`

	// RunState Only instances in this state.
	RunState RunState `form:"run_state,omitempty" json:"run_state,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// CreateInstanceParams defines parameters for CreateInstance.
type CreateInstanceParams struct {
	// Wait How long to wait for room, such as `30s`, up to `10m`. The reply comes as soon as the request is placed, or is
	// its last refusal. Hanging up ends the wait. `no_matching_hardware` is not waited on.
	Wait Wait `form:"wait,omitempty" json:"wait,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Prefer With `respond-async`, the reply is a 202 as soon as the saga has begun.
	Prefer Prefer `json:"Prefer,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteInstanceParams defines parameters for DeleteInstance.
type DeleteInstanceParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// GetInstanceParams defines parameters for GetInstance.
type GetInstanceParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// UpdateInstanceParams defines parameters for UpdateInstance.
type UpdateInstanceParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// MigrateInstanceParams defines parameters for MigrateInstance.
type MigrateInstanceParams struct {
	// Wait How long to wait for room, such as `30s`, up to `10m`. The reply comes as soon as the request is placed, or is
	// its last refusal. Hanging up ends the wait. `no_matching_hardware` is not waited on.
	Wait Wait `form:"wait,omitempty" json:"wait,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Prefer With `respond-async`, the reply is a 202 as soon as the saga has begun.
	Prefer Prefer `json:"Prefer,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// AbortMigrationParams defines parameters for AbortMigration.
type AbortMigrationParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// CompleteMigrationParams defines parameters for CompleteMigration.
type CompleteMigrationParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// ExplainPlacementParams defines parameters for ExplainPlacement.
type ExplainPlacementParams struct {
	// Sled The sled to judge. By default the one that the instance is on or, if it is on none, the one that it would get.
	Sled string `form:"sled,omitempty" json:"sled,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// StartInstanceParams defines parameters for StartInstance.
type StartInstanceParams struct {
	// Wait How long to wait for room, such as `30s`, up to `10m`. The reply comes as soon as the request is placed, or is
	// its last refusal. Hanging up ends the wait. `no_matching_hardware` is not waited on.
	Wait Wait `form:"wait,omitempty" json:"wait,omitempty,omitzero"`

	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Prefer With `respond-async`, the reply is a 202 as soon as the saga has begun.
	Prefer Prefer `json:"Prefer,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// StopInstanceParams defines parameters for StopInstance.
type StopInstanceParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Prefer With `respond-async`, the reply is a 202 as soon as the saga has begun.
	Prefer Prefer `json:"Prefer,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// PreviewPlacementParams defines parameters for PreviewPlacement.
type PreviewPlacementParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// ListProjectsParams defines parameters for ListProjects.
type ListProjectsParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`
}

// CreateProjectParams defines parameters for CreateProject.
type CreateProjectParams struct {
	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// DeleteProjectParams defines parameters for DeleteProject.
type DeleteProjectParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// UpdateProjectParams defines parameters for UpdateProject.
type UpdateProjectParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListRisksParams defines parameters for ListRisks.
type ListRisksParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// FailureDomain What to lose.
	FailureDomain FailureDomain `form:"failure_domain,omitempty" json:"failure_domain,omitempty,omitzero"`

	// Domain Only this sled, this zone, or this rack, written `zone/rack`.
	Domain string `form:"domain,omitempty" json:"domain,omitempty,omitzero"`
}

// PlanRoomParams defines parameters for PlanRoom.
type PlanRoomParams struct {
	// Project The project's name or id. By default `default`, or for a project's token that project.
	Project InProject `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// ListSagasParams defines parameters for ListSagas.
type ListSagasParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Project Only sagas of this project. By default, those of every project that you can see.
	Project string `form:"project,omitempty" json:"project,omitempty,omitzero"`

	// Instance Only sagas of this instance.
	Instance string `form:"instance,omitempty" json:"instance,omitempty,omitzero"`

	// Kind Only sagas of this kind.
	Kind SagaKind `form:"kind,omitempty" json:"kind,omitempty,omitzero"`

	// State Only sagas in this state.
	State SagaState `form:"state,omitempty" json:"state,omitempty,omitzero"`

	// Stuck Only sagas that are stuck, or only those that are not.
	Stuck *bool `form:"stuck,omitempty" json:"stuck,omitempty"`
}

// ListSledsParams defines parameters for ListSleds.
type ListSledsParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Zone Only sleds in this zone.
	Zone string `form:"zone,omitempty" json:"zone,omitempty,omitzero"`

	// Rack Only sleds in racks of this name.
	Rack string `form:"rack,omitempty" json:"rack,omitempty,omitzero"`

	// HostClass Only sleds of this class.
	HostClass string `form:"host_class,omitempty" json:"host_class,omitempty,omitzero"`

	// Policy Only sleds with this policy.
	Policy SledPolicy `form:"policy,omitempty" json:"policy,omitempty,omitzero"`

	// Health Only sleds in this state of health.
	Health SledHealth `form:"health,omitempty" json:"health,omitempty,omitzero"`

	// Label Only sleds with this label, written `key=value`. Repeat it to ask for several.
	Label []string `form:"label,omitempty" json:"label,omitempty,omitzero"`
}

// DeleteSledParams defines parameters for DeleteSled.
type DeleteSledParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// UpdateSledParams defines parameters for UpdateSled.
type UpdateSledParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// RegisterSledParams defines parameters for RegisterSled.
type RegisterSledParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// DrainSledParams defines parameters for DrainSled.
type DrainSledParams struct {
	// DryRun Only plan. Nothing is cordoned, reserved or moved.
	DryRun bool `form:"dry_run,omitempty" json:"dry_run,omitempty,omitzero"`

	// Concurrency How many migrations may run at once. A group that moves together counts as one. By default 4, or on a sled with no agent, all.
	Concurrency int `form:"concurrency,omitempty" json:"concurrency,omitempty,omitzero"`

	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// ListSledInstancesParams defines parameters for ListSledInstances.
type ListSledInstancesParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`
}

// ListTokensParams defines parameters for ListTokens.
type ListTokensParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Role Only tokens with this role.
	Role Role `form:"role,omitempty" json:"role,omitempty,omitzero"`
}

// CreateTokenParams defines parameters for CreateToken.
type CreateTokenParams struct {
	// IdempotencyKey Any text that is unique to this request. For 24 hours, sending the request again with the same key and token
	// returns the first reply and changes nothing, and a different request under the key is a 422. A request that
	// was refused or rolled back is not remembered, so the same key can succeed later.
	IdempotencyKey IdempotencyKey `json:"Idempotency-Key,omitempty,omitzero"`
}

// RevokeTokenParams defines parameters for RevokeToken.
type RevokeTokenParams struct {
	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// UpdateTokenParams defines parameters for UpdateToken.
type UpdateTokenParams struct {
	// UpdateMask The fields to change, separated by commas, such as `policy,labels.pool`. Quote an awkward map key in
	// backticks. A masked field that the body lacks is reset, or is a 400 if it has no default. `*` replaces
	// everything. Without a mask, the fields present in the body change, and `null` resets one. Fields that only
	// replies have are ignored.
	UpdateMask UpdateMask `form:"update_mask,omitempty" json:"update_mask,omitempty,omitzero"`

	// IfMatch An `ETag` from an earlier reply. If the object's settings have changed since, the reply is a 412.
	IfMatch IfMatch `json:"If-Match,omitempty,omitzero"`
}

// ListViolationsParams defines parameters for ListViolations.
type ListViolationsParams struct {
	// Limit The most items to return.
	Limit Limit `form:"limit,omitempty" json:"limit,omitempty,omitzero"`

	// PageToken The `next_page` of the previous reply.
	PageToken PageToken `form:"page_token,omitempty" json:"page_token,omitempty,omitzero"`

	// Project Only those of this project. By default, all that you can see.
	Project string `form:"project,omitempty" json:"project,omitempty,omitzero"`
}

// CreateAffinityGroupJSONRequestBody defines body for CreateAffinityGroup for application/json ContentType.
type CreateAffinityGroupJSONRequestBody = GroupSettings

// UpdateAffinityGroupJSONRequestBody defines body for UpdateAffinityGroup for application/json ContentType.
type UpdateAffinityGroupJSONRequestBody = GroupSettings

// CreateAntiAffinityGroupJSONRequestBody defines body for CreateAntiAffinityGroup for application/json ContentType.
type CreateAntiAffinityGroupJSONRequestBody = GroupSettings

// UpdateAntiAffinityGroupJSONRequestBody defines body for UpdateAntiAffinityGroup for application/json ContentType.
type UpdateAntiAffinityGroupJSONRequestBody = GroupSettings

// CreateClusterTemplateJSONRequestBody defines body for CreateClusterTemplate for application/json ContentType.
type CreateClusterTemplateJSONRequestBody = ClusterTemplateSettings

// UpdateClusterTemplateJSONRequestBody defines body for UpdateClusterTemplate for application/json ContentType.
type UpdateClusterTemplateJSONRequestBody = ClusterTemplateSettings

// CreateClusterJSONRequestBody defines body for CreateCluster for application/json ContentType.
type CreateClusterJSONRequestBody = ClusterSettings

// UpdateClusterJSONRequestBody defines body for UpdateCluster for application/json ContentType.
type UpdateClusterJSONRequestBody = ClusterSettings

// CreateHostClassJSONRequestBody defines body for CreateHostClass for application/json ContentType.
type CreateHostClassJSONRequestBody = HostClassSettings

// UpdateHostClassJSONRequestBody defines body for UpdateHostClass for application/json ContentType.
type UpdateHostClassJSONRequestBody = HostClassSettings

// CreateInstanceBatchJSONRequestBody defines body for CreateInstanceBatch for application/json ContentType.
type CreateInstanceBatchJSONRequestBody = InstanceBatch

// CreateInstanceTypeJSONRequestBody defines body for CreateInstanceType for application/json ContentType.
type CreateInstanceTypeJSONRequestBody = InstanceTypeSettings

// UpdateInstanceTypeJSONRequestBody defines body for UpdateInstanceType for application/json ContentType.
type UpdateInstanceTypeJSONRequestBody = InstanceTypeSettings

// CreateInstanceJSONRequestBody defines body for CreateInstance for application/json ContentType.
type CreateInstanceJSONRequestBody = InstanceCreate

// UpdateInstanceJSONRequestBody defines body for UpdateInstance for application/json ContentType.
type UpdateInstanceJSONRequestBody = InstanceSettings

// MigrateInstanceJSONRequestBody defines body for MigrateInstance for application/json ContentType.
type MigrateInstanceJSONRequestBody = Migration

// PreviewPlacementJSONRequestBody defines body for PreviewPlacement for application/json ContentType.
type PreviewPlacementJSONRequestBody = InstanceCreate

// CreateProjectJSONRequestBody defines body for CreateProject for application/json ContentType.
type CreateProjectJSONRequestBody = ProjectSettings

// UpdateProjectJSONRequestBody defines body for UpdateProject for application/json ContentType.
type UpdateProjectJSONRequestBody = ProjectSettings

// PlanRoomJSONRequestBody defines body for PlanRoom for application/json ContentType.
type PlanRoomJSONRequestBody = RoomRequest

// UpdateSledJSONRequestBody defines body for UpdateSled for application/json ContentType.
type UpdateSledJSONRequestBody = SledUpdate

// RegisterSledJSONRequestBody defines body for RegisterSled for application/json ContentType.
type RegisterSledJSONRequestBody = SledSettings

// SendHeartbeatJSONRequestBody defines body for SendHeartbeat for application/json ContentType.
type SendHeartbeatJSONRequestBody = Heartbeat

// CreateTokenJSONRequestBody defines body for CreateToken for application/json ContentType.
type CreateTokenJSONRequestBody = TokenSettings

// UpdateTokenJSONRequestBody defines body for UpdateToken for application/json ContentType.
type UpdateTokenJSONRequestBody = TokenSettings

// GetHealthParams defines parameters for GetHealth. There are none yet.
type GetHealthParams struct{}

// GetHealth sends GET /healthz: Check that the process is alive.
func (c *Client) GetHealth(ctx context.Context, params *GetHealthParams, options ...CallOption) (string, error) {
	r := newRequest("GET", "/healthz", options)
	reply, err := c.do(ctx, r)
	return string(reply), err
}

// GetMetricsParams defines parameters for GetMetrics. There are none yet.
type GetMetricsParams struct{}

// GetMetrics sends GET /metrics: Read the Prometheus metrics.
func (c *Client) GetMetrics(ctx context.Context, params *GetMetricsParams, options ...CallOption) (string, error) {
	r := newRequest("GET", "/metrics", options)
	reply, err := c.do(ctx, r)
	return string(reply), err
}

// GetOpenAPIParams defines parameters for GetOpenAPI. There are none yet.
type GetOpenAPIParams struct{}

// GetOpenAPI sends GET /openapi.yaml: Read this document.
func (c *Client) GetOpenAPI(ctx context.Context, params *GetOpenAPIParams, options ...CallOption) (string, error) {
	r := newRequest("GET", "/openapi.yaml", options)
	reply, err := c.do(ctx, r)
	return string(reply), err
}

// GetReadinessParams defines parameters for GetReadiness. There are none yet.
type GetReadinessParams struct{}

// GetReadiness sends GET /readyz: Check that this replica can serve.
func (c *Client) GetReadiness(ctx context.Context, params *GetReadinessParams, options ...CallOption) (string, error) {
	r := newRequest("GET", "/readyz", options)
	reply, err := c.do(ctx, r)
	return string(reply), err
}

// ListAffinityGroups sends GET /v1/affinity-groups: List affinity groups.
func (c *Client) ListAffinityGroups(ctx context.Context, params *ListAffinityGroupsParams, options ...CallOption) (*GroupPage, error) {
	r := newRequest("GET", "/v1/affinity-groups", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("policy", p.Policy)
	r.setQuery("instance", p.Instance)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[GroupPage](ctx, c, r)
}

// AllAffinityGroups yields the items of every page of [Client.ListAffinityGroups]. An error is the last thing yielded.
func (c *Client) AllAffinityGroups(ctx context.Context, params *ListAffinityGroupsParams) iter.Seq2[Group, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Group, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListAffinityGroups(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateAffinityGroup sends POST /v1/affinity-groups: Create an affinity group.
//
// Members of an affinity group start on the same sled, or in the same rack or zone, as the members that are
// already running.
func (c *Client) CreateAffinityGroup(ctx context.Context, body GroupSettings, params *CreateAffinityGroupParams, options ...CallOption) (*Group, error) {
	r := newRequest("POST", "/v1/affinity-groups", options)
	r.body = body
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Group](ctx, c, r)
}

// DeleteAffinityGroup sends DELETE /v1/affinity-groups/{group}: Delete an affinity group.
//
// Its members stay where they are.
func (c *Client) DeleteAffinityGroup(ctx context.Context, group string, params *DeleteAffinityGroupParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/affinity-groups/{group}", options, group)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetAffinityGroup sends GET /v1/affinity-groups/{group}: Read an affinity group.
func (c *Client) GetAffinityGroup(ctx context.Context, group string, params *GetAffinityGroupParams, options ...CallOption) (*Group, error) {
	r := newRequest("GET", "/v1/affinity-groups/{group}", options, group)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Group](ctx, c, r)
}

// UpdateAffinityGroup sends PATCH /v1/affinity-groups/{group}: Change an affinity group.
//
// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
func (c *Client) UpdateAffinityGroup(ctx context.Context, group string, body GroupSettings, params *UpdateAffinityGroupParams, options ...CallOption) (*Group, error) {
	r := newRequest("PATCH", "/v1/affinity-groups/{group}", options, group)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Group](ctx, c, r)
}

// ListAffinityGroupMembers sends GET /v1/affinity-groups/{group}/members: List the members of an affinity group.
func (c *Client) ListAffinityGroupMembers(ctx context.Context, group string, params *ListAffinityGroupMembersParams, options ...CallOption) (*InstancePage, error) {
	r := newRequest("GET", "/v1/affinity-groups/{group}/members", options, group)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[InstancePage](ctx, c, r)
}

// AllAffinityGroupMembers yields the items of every page of [Client.ListAffinityGroupMembers]. An error is the last thing yielded.
func (c *Client) AllAffinityGroupMembers(ctx context.Context, group string, params *ListAffinityGroupMembersParams) iter.Seq2[Instance, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Instance, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListAffinityGroupMembers(ctx, group, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// RemoveAffinityGroupMember sends DELETE /v1/affinity-groups/{group}/members/{instance}: Take an instance out of an affinity group.
func (c *Client) RemoveAffinityGroupMember(ctx context.Context, group string, instance string, params *RemoveAffinityGroupMemberParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/affinity-groups/{group}/members/{instance}", options, group, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	_, err := c.do(ctx, r)
	return err
}

// GetAffinityGroupMember sends GET /v1/affinity-groups/{group}/members/{instance}: Read a member of an affinity group.
func (c *Client) GetAffinityGroupMember(ctx context.Context, group string, instance string, params *GetAffinityGroupMemberParams, options ...CallOption) (*Instance, error) {
	r := newRequest("GET", "/v1/affinity-groups/{group}/members/{instance}", options, group, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Instance](ctx, c, r)
}

// AddAffinityGroupMember sends PUT /v1/affinity-groups/{group}/members/{instance}: Add an instance to an affinity group.
//
// A stopped instance can always join, and the rule applies from its next start. Joining never moves an instance,
// so a running one gets a 409 if its present sled would break a group whose policy is `fail`.
func (c *Client) AddAffinityGroupMember(ctx context.Context, group string, instance string, params *AddAffinityGroupMemberParams, options ...CallOption) (*Group, error) {
	r := newRequest("PUT", "/v1/affinity-groups/{group}/members/{instance}", options, group, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Group](ctx, c, r)
}

// ListAntiAffinityGroups sends GET /v1/anti-affinity-groups: List anti-affinity groups.
func (c *Client) ListAntiAffinityGroups(ctx context.Context, params *ListAntiAffinityGroupsParams, options ...CallOption) (*GroupPage, error) {
	r := newRequest("GET", "/v1/anti-affinity-groups", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("policy", p.Policy)
	r.setQuery("instance", p.Instance)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[GroupPage](ctx, c, r)
}

// AllAntiAffinityGroups yields the items of every page of [Client.ListAntiAffinityGroups]. An error is the last thing yielded.
func (c *Client) AllAntiAffinityGroups(ctx context.Context, params *ListAntiAffinityGroupsParams) iter.Seq2[Group, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Group, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListAntiAffinityGroups(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateAntiAffinityGroup sends POST /v1/anti-affinity-groups: Create an anti-affinity group.
//
// Members of an anti-affinity group start on different sleds, or in different racks or zones.
func (c *Client) CreateAntiAffinityGroup(ctx context.Context, body GroupSettings, params *CreateAntiAffinityGroupParams, options ...CallOption) (*Group, error) {
	r := newRequest("POST", "/v1/anti-affinity-groups", options)
	r.body = body
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Group](ctx, c, r)
}

// DeleteAntiAffinityGroup sends DELETE /v1/anti-affinity-groups/{group}: Delete an anti-affinity group.
//
// Its members stay where they are.
func (c *Client) DeleteAntiAffinityGroup(ctx context.Context, group string, params *DeleteAntiAffinityGroupParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/anti-affinity-groups/{group}", options, group)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetAntiAffinityGroup sends GET /v1/anti-affinity-groups/{group}: Read an anti-affinity group.
func (c *Client) GetAntiAffinityGroup(ctx context.Context, group string, params *GetAntiAffinityGroupParams, options ...CallOption) (*Group, error) {
	r := newRequest("GET", "/v1/anti-affinity-groups/{group}", options, group)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Group](ctx, c, r)
}

// UpdateAntiAffinityGroup sends PATCH /v1/anti-affinity-groups/{group}: Change an anti-affinity group.
//
// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
func (c *Client) UpdateAntiAffinityGroup(ctx context.Context, group string, body GroupSettings, params *UpdateAntiAffinityGroupParams, options ...CallOption) (*Group, error) {
	r := newRequest("PATCH", "/v1/anti-affinity-groups/{group}", options, group)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Group](ctx, c, r)
}

// ListAntiAffinityGroupMembers sends GET /v1/anti-affinity-groups/{group}/members: List the members of an anti-affinity group.
func (c *Client) ListAntiAffinityGroupMembers(ctx context.Context, group string, params *ListAntiAffinityGroupMembersParams, options ...CallOption) (*InstancePage, error) {
	r := newRequest("GET", "/v1/anti-affinity-groups/{group}/members", options, group)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[InstancePage](ctx, c, r)
}

// AllAntiAffinityGroupMembers yields the items of every page of [Client.ListAntiAffinityGroupMembers]. An error is the last thing yielded.
func (c *Client) AllAntiAffinityGroupMembers(ctx context.Context, group string, params *ListAntiAffinityGroupMembersParams) iter.Seq2[Instance, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Instance, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListAntiAffinityGroupMembers(ctx, group, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// RemoveAntiAffinityGroupMember sends DELETE /v1/anti-affinity-groups/{group}/members/{instance}: Take an instance out of an anti-affinity group.
func (c *Client) RemoveAntiAffinityGroupMember(ctx context.Context, group string, instance string, params *RemoveAntiAffinityGroupMemberParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/anti-affinity-groups/{group}/members/{instance}", options, group, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	_, err := c.do(ctx, r)
	return err
}

// GetAntiAffinityGroupMember sends GET /v1/anti-affinity-groups/{group}/members/{instance}: Read a member of an anti-affinity group.
func (c *Client) GetAntiAffinityGroupMember(ctx context.Context, group string, instance string, params *GetAntiAffinityGroupMemberParams, options ...CallOption) (*Instance, error) {
	r := newRequest("GET", "/v1/anti-affinity-groups/{group}/members/{instance}", options, group, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Instance](ctx, c, r)
}

// AddAntiAffinityGroupMember sends PUT /v1/anti-affinity-groups/{group}/members/{instance}: Add an instance to an anti-affinity group.
//
// A stopped instance can always join, and the rule applies from its next start. Joining never moves an instance,
// so a running one gets a 409 if its present sled would break a group whose policy is `fail`.
func (c *Client) AddAntiAffinityGroupMember(ctx context.Context, group string, instance string, params *AddAntiAffinityGroupMemberParams, options ...CallOption) (*Group, error) {
	r := newRequest("PUT", "/v1/anti-affinity-groups/{group}/members/{instance}", options, group, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Group](ctx, c, r)
}

// GetCapacity sends GET /v1/capacity: How much is there, and how many more would fit?
func (c *Client) GetCapacity(ctx context.Context, params *GetCapacityParams, options ...CallOption) (*Capacity, error) {
	r := newRequest("GET", "/v1/capacity", options)
	p := orZero(params)
	r.setQuery("instance_type", p.InstanceType)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Capacity](ctx, c, r)
}

// ListClusterTemplates sends GET /v1/cluster-templates: List cluster templates.
func (c *Client) ListClusterTemplates(ctx context.Context, params *ListClusterTemplatesParams, options ...CallOption) (*ClusterTemplatePage, error) {
	r := newRequest("GET", "/v1/cluster-templates", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	return fetch[ClusterTemplatePage](ctx, c, r)
}

// AllClusterTemplates yields the items of every page of [Client.ListClusterTemplates]. An error is the last thing yielded.
func (c *Client) AllClusterTemplates(ctx context.Context, params *ListClusterTemplatesParams) iter.Seq2[ClusterTemplate, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]ClusterTemplate, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListClusterTemplates(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateClusterTemplate sends POST /v1/cluster-templates: Create a cluster template.
func (c *Client) CreateClusterTemplate(ctx context.Context, body ClusterTemplateSettings, params *CreateClusterTemplateParams, options ...CallOption) (*ClusterTemplate, error) {
	r := newRequest("POST", "/v1/cluster-templates", options)
	r.body = body
	p := orZero(params)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[ClusterTemplate](ctx, c, r)
}

// DeleteClusterTemplate sends DELETE /v1/cluster-templates/{template}: Delete a cluster template.
//
// Existing clusters keep what they copied.
func (c *Client) DeleteClusterTemplate(ctx context.Context, template string, params *DeleteClusterTemplateParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/cluster-templates/{template}", options, template)
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetClusterTemplateParams defines parameters for GetClusterTemplate. There are none yet.
type GetClusterTemplateParams struct{}

// GetClusterTemplate sends GET /v1/cluster-templates/{template}: Read a cluster template.
func (c *Client) GetClusterTemplate(ctx context.Context, template string, params *GetClusterTemplateParams, options ...CallOption) (*ClusterTemplate, error) {
	r := newRequest("GET", "/v1/cluster-templates/{template}", options, template)
	return fetch[ClusterTemplate](ctx, c, r)
}

// UpdateClusterTemplate sends PATCH /v1/cluster-templates/{template}: Change a cluster template.
//
// Existing clusters keep what they copied.
func (c *Client) UpdateClusterTemplate(ctx context.Context, template string, body ClusterTemplateSettings, params *UpdateClusterTemplateParams, options ...CallOption) (*ClusterTemplate, error) {
	r := newRequest("PATCH", "/v1/cluster-templates/{template}", options, template)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[ClusterTemplate](ctx, c, r)
}

// ListClusters sends GET /v1/clusters: List clusters.
func (c *Client) ListClusters(ctx context.Context, params *ListClustersParams, options ...CallOption) (*ClusterPage, error) {
	r := newRequest("GET", "/v1/clusters", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[ClusterPage](ctx, c, r)
}

// AllClusters yields the items of every page of [Client.ListClusters]. An error is the last thing yielded.
func (c *Client) AllClusters(ctx context.Context, params *ListClustersParams) iter.Seq2[Cluster, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Cluster, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListClusters(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateCluster sends POST /v1/clusters: Create a cluster.
//
// The cluster gets every node set of its template. You may give other sizes and spreads. Its first nodes are
// placed all at once or not at all: until they fit, it is `pending` and `status.refusal` says why. With `wait`,
// the reply comes when it is no longer pending or the time is up.
func (c *Client) CreateCluster(ctx context.Context, body ClusterSettings, params *CreateClusterParams, options ...CallOption) (*Cluster, error) {
	r := newRequest("POST", "/v1/clusters", options)
	r.body = body
	p := orZero(params)
	r.setQuery("wait", p.Wait)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Cluster](ctx, c, r)
}

// DeleteCluster sends DELETE /v1/clusters/{cluster}: Delete a cluster.
//
// Its nodes are stopped and deleted. The cluster is `deleting` until the last is gone.
func (c *Client) DeleteCluster(ctx context.Context, cluster string, params *DeleteClusterParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/clusters/{cluster}", options, cluster)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetCluster sends GET /v1/clusters/{cluster}: Read a cluster.
func (c *Client) GetCluster(ctx context.Context, cluster string, params *GetClusterParams, options ...CallOption) (*Cluster, error) {
	r := newRequest("GET", "/v1/clusters/{cluster}", options, cluster)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Cluster](ctx, c, r)
}

// UpdateCluster sends PATCH /v1/clusters/{cluster}: Change a cluster.
//
// Only the description and the sizes can change, as in `?update_mask=spec.node_sets.gpu.size`. A size that is
// masked but absent is a 400. Lack of room is not an error here: the set grows as far as it can, and the
// `degraded` condition says why it went no further. Shrinking stops nodes at once, also on sleds with no agent.
func (c *Client) UpdateCluster(ctx context.Context, cluster string, body ClusterSettings, params *UpdateClusterParams, options ...CallOption) (*Cluster, error) {
	r := newRequest("PATCH", "/v1/clusters/{cluster}", options, cluster)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Cluster](ctx, c, r)
}

// ListEvents sends GET /v1/events: Page through what happened, or stream it.
//
// Events come in the order of their ids, and none ever appears behind one that you have read. To follow them,
// pass the last id that you saw as `after`. If events after it have passed their retention, the reply is a 410.
//
// With `Accept: text/event-stream` the reply is a stream of server-sent events, each with its `id` and the event
// as `data`, which resumes from `Last-Event-ID`.
func (c *Client) ListEvents(ctx context.Context, params *ListEventsParams, options ...CallOption) (*EventPage, error) {
	r := newRequest("GET", "/v1/events", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("after", p.After)
	r.setQuery("newest_first", p.NewestFirst)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setQuery("type", p.Type)
	r.setQuery("name", p.Name)
	return fetch[EventPage](ctx, c, r)
}

// AllEvents yields the items of every page of [Client.ListEvents]. An error is the last thing yielded.
func (c *Client) AllEvents(ctx context.Context, params *ListEventsParams) iter.Seq2[Event, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Event, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListEvents(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// GetFleetMapParams defines parameters for GetFleetMap. There are none yet.
type GetFleetMapParams struct{}

// GetFleetMap sends GET /v1/fleet-map: Read the place and use of every sled at once.
//
// A compact summary for drawing the fleet.
func (c *Client) GetFleetMap(ctx context.Context, params *GetFleetMapParams, options ...CallOption) (*FleetMap, error) {
	r := newRequest("GET", "/v1/fleet-map", options)
	return fetch[FleetMap](ctx, c, r)
}

// ListHostClasses sends GET /v1/host-classes: List host classes.
func (c *Client) ListHostClasses(ctx context.Context, params *ListHostClassesParams, options ...CallOption) (*HostClassPage, error) {
	r := newRequest("GET", "/v1/host-classes", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	return fetch[HostClassPage](ctx, c, r)
}

// AllHostClasses yields the items of every page of [Client.ListHostClasses]. An error is the last thing yielded.
func (c *Client) AllHostClasses(ctx context.Context, params *ListHostClassesParams) iter.Seq2[HostClass, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]HostClass, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListHostClasses(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateHostClass sends POST /v1/host-classes: Create a host class.
//
// Sleds say which class they are of in `host_class`.
func (c *Client) CreateHostClass(ctx context.Context, body HostClassSettings, params *CreateHostClassParams, options ...CallOption) (*HostClass, error) {
	r := newRequest("POST", "/v1/host-classes", options)
	r.body = body
	p := orZero(params)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[HostClass](ctx, c, r)
}

// DeleteHostClass sends DELETE /v1/host-classes/{class}: Delete a host class.
//
// No template or cluster may use it.
func (c *Client) DeleteHostClass(ctx context.Context, class string, params *DeleteHostClassParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/host-classes/{class}", options, class)
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetHostClassParams defines parameters for GetHostClass. There are none yet.
type GetHostClassParams struct{}

// GetHostClass sends GET /v1/host-classes/{class}: Read a host class.
func (c *Client) GetHostClass(ctx context.Context, class string, params *GetHostClassParams, options ...CallOption) (*HostClass, error) {
	r := newRequest("GET", "/v1/host-classes/{class}", options, class)
	return fetch[HostClass](ctx, c, r)
}

// UpdateHostClass sends PATCH /v1/host-classes/{class}: Change a host class.
func (c *Client) UpdateHostClass(ctx context.Context, class string, body HostClassSettings, params *UpdateHostClassParams, options ...CallOption) (*HostClass, error) {
	r := newRequest("PATCH", "/v1/host-classes/{class}", options, class)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[HostClass](ctx, c, r)
}

// CreateInstanceBatch sends POST /v1/instance-batches: Create and start many instances, all or none.
//
// Up to 1,000 instances, of any sizes and groups, are reserved in one transaction. Their order does not change
// whether they fit. If they cannot all be placed nothing is created, and `batch` in the refusal says which one
// did not fit and whether any arrangement could exist. The body may be up to 8 MiB.
func (c *Client) CreateInstanceBatch(ctx context.Context, body InstanceBatch, params *CreateInstanceBatchParams, options ...CallOption) (*InstanceList, error) {
	r := newRequest("POST", "/v1/instance-batches", options)
	r.body = body
	r.beginsSaga = true
	p := orZero(params)
	r.setQuery("wait", p.Wait)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Prefer", p.Prefer)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[InstanceList](ctx, c, r)
}

// ListInstanceTypes sends GET /v1/instance-types: List instance types.
func (c *Client) ListInstanceTypes(ctx context.Context, params *ListInstanceTypesParams, options ...CallOption) (*InstanceTypePage, error) {
	r := newRequest("GET", "/v1/instance-types", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("cpu_arch", p.CPUArch)
	return fetch[InstanceTypePage](ctx, c, r)
}

// AllInstanceTypes yields the items of every page of [Client.ListInstanceTypes]. An error is the last thing yielded.
func (c *Client) AllInstanceTypes(ctx context.Context, params *ListInstanceTypesParams) iter.Seq2[InstanceType, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]InstanceType, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListInstanceTypes(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateInstanceType sends POST /v1/instance-types: Create an instance type.
func (c *Client) CreateInstanceType(ctx context.Context, body InstanceTypeSettings, params *CreateInstanceTypeParams, options ...CallOption) (*InstanceType, error) {
	r := newRequest("POST", "/v1/instance-types", options)
	r.body = body
	p := orZero(params)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[InstanceType](ctx, c, r)
}

// DeleteInstanceType sends DELETE /v1/instance-types/{type}: Delete an instance type.
//
// Existing instances keep what they copied.
func (c *Client) DeleteInstanceType(ctx context.Context, pType string, params *DeleteInstanceTypeParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/instance-types/{type}", options, pType)
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetInstanceTypeParams defines parameters for GetInstanceType. There are none yet.
type GetInstanceTypeParams struct{}

// GetInstanceType sends GET /v1/instance-types/{type}: Read an instance type.
func (c *Client) GetInstanceType(ctx context.Context, pType string, params *GetInstanceTypeParams, options ...CallOption) (*InstanceType, error) {
	r := newRequest("GET", "/v1/instance-types/{type}", options, pType)
	return fetch[InstanceType](ctx, c, r)
}

// UpdateInstanceType sends PATCH /v1/instance-types/{type}: Change an instance type.
//
// Existing instances keep what they copied.
func (c *Client) UpdateInstanceType(ctx context.Context, pType string, body InstanceTypeSettings, params *UpdateInstanceTypeParams, options ...CallOption) (*InstanceType, error) {
	r := newRequest("PATCH", "/v1/instance-types/{type}", options, pType)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[InstanceType](ctx, c, r)
}

// ListInstances sends GET /v1/instances: List instances.
func (c *Client) ListInstances(ctx context.Context, params *ListInstancesParams, options ...CallOption) (*InstancePage, error) {
	r := newRequest("GET", "/v1/instances", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("sled", p.Sled)
	r.setQuery("run_state", p.RunState)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[InstancePage](ctx, c, r)
}

// AllInstances yields the items of every page of [Client.ListInstances]. An error is the last thing yielded.
func (c *Client) AllInstances(ctx context.Context, params *ListInstancesParams) iter.Seq2[Instance, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Instance, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListInstances(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateInstance sends POST /v1/instances: Create an instance, and optionally start it.
//
// With `"start": true` the instance is created only if it starts: a start that is refused or rolled back creates
// nothing, so you can send the same request again.
func (c *Client) CreateInstance(ctx context.Context, body InstanceCreate, params *CreateInstanceParams, options ...CallOption) (*Instance, error) {
	r := newRequest("POST", "/v1/instances", options)
	r.body = body
	r.beginsSaga = true
	p := orZero(params)
	r.setQuery("wait", p.Wait)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Prefer", p.Prefer)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Instance](ctx, c, r)
}

// DeleteInstance sends DELETE /v1/instances/{instance}: Delete an instance.
//
// The instance must be `stopped` or `failed`.
func (c *Client) DeleteInstance(ctx context.Context, instance string, params *DeleteInstanceParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/instances/{instance}", options, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetInstance sends GET /v1/instances/{instance}: Read an instance.
func (c *Client) GetInstance(ctx context.Context, instance string, params *GetInstanceParams, options ...CallOption) (*Instance, error) {
	r := newRequest("GET", "/v1/instances/{instance}", options, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Instance](ctx, c, r)
}

// UpdateInstance sends PATCH /v1/instances/{instance}: Change or resize an instance.
//
// `description` and `auto_restart` can change at any time. Everything else needs the instance to be `stopped` or
// `failed`, and applies from its next start. Setting `instance_type` replaces the instance's size and hardware
// fields with that type's. Groups are joined and left through their `members` routes.
func (c *Client) UpdateInstance(ctx context.Context, instance string, body InstanceSettings, params *UpdateInstanceParams, options ...CallOption) (*Instance, error) {
	r := newRequest("PATCH", "/v1/instances/{instance}", options, instance)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Instance](ctx, c, r)
}

// MigrateInstance sends POST /v1/instances/{instance}/migrate: Move a running instance to another sled.
//
// Every constraint and group of the instance applies to the new sled, also to one that you name. The instance
// holds a reservation on both sleds until the move ends. Between sleds with no agent, the reply shows the
// instance as `migrating` with its `target`: move the virtual machine yourself, then complete or abort the
// migration.
func (c *Client) MigrateInstance(ctx context.Context, instance string, body Migration, params *MigrateInstanceParams, options ...CallOption) (*Instance, error) {
	r := newRequest("POST", "/v1/instances/{instance}/migrate", options, instance)
	r.body = body
	r.beginsSaga = true
	p := orZero(params)
	r.setQuery("wait", p.Wait)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Prefer", p.Prefer)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Instance](ctx, c, r)
}

// AbortMigration sends POST /v1/instances/{instance}/migrate/abort: Report that an instance stays where it was.
//
// For sleds with no agent. Releases the reservation on the new sled, and those of any instances that were to
// move with this one.
func (c *Client) AbortMigration(ctx context.Context, instance string, params *AbortMigrationParams, options ...CallOption) (*Instance, error) {
	r := newRequest("POST", "/v1/instances/{instance}/migrate/abort", options, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Instance](ctx, c, r)
}

// CompleteMigration sends POST /v1/instances/{instance}/migrate/complete: Report that you have moved an instance.
//
// For sleds with no agent. Releases the reservation on the old sled. Members of an affinity group that move
// together stay `migrating` until each of them is reported.
func (c *Client) CompleteMigration(ctx context.Context, instance string, params *CompleteMigrationParams, options ...CallOption) (*Instance, error) {
	r := newRequest("POST", "/v1/instances/{instance}/migrate/complete", options, instance)
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Instance](ctx, c, r)
}

// ExplainPlacement sends GET /v1/instances/{instance}/placement: Why is this instance here, and why not there?
//
// Judges a sled for the instance as the fleet is now, leaving the instance's own reservation aside.
func (c *Client) ExplainPlacement(ctx context.Context, instance string, params *ExplainPlacementParams, options ...CallOption) (*Placement, error) {
	r := newRequest("GET", "/v1/instances/{instance}/placement", options, instance)
	p := orZero(params)
	r.setQuery("sled", p.Sled)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[Placement](ctx, c, r)
}

// StartInstance sends POST /v1/instances/{instance}/start: Start an instance.
//
// Chooses a sled, reserves what the instance needs there, and has the agent of that sled run it. On a sled with
// no agent the instance is `running` as soon as the reservation is made, and you launch the virtual machine
// yourself.
//
// If no sled can take it, the instance will not start: its `run_state` stays as it was and `last_refusal` says
// why. Starting an instance that is already starting waits for that start, and starting a running one changes
// nothing.
func (c *Client) StartInstance(ctx context.Context, instance string, params *StartInstanceParams, options ...CallOption) (*Instance, error) {
	r := newRequest("POST", "/v1/instances/{instance}/start", options, instance)
	r.beginsSaga = true
	p := orZero(params)
	r.setQuery("wait", p.Wait)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Prefer", p.Prefer)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Instance](ctx, c, r)
}

// StopInstance sends POST /v1/instances/{instance}/stop: Stop an instance.
//
// The reservation is released once the sled's agent confirms that the virtual machine is gone. On a sled with no
// agent, this request is your word that it is gone.
func (c *Client) StopInstance(ctx context.Context, instance string, params *StopInstanceParams, options ...CallOption) (*Instance, error) {
	r := newRequest("POST", "/v1/instances/{instance}/stop", options, instance)
	r.beginsSaga = true
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Prefer", p.Prefer)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Instance](ctx, c, r)
}

// PreviewPlacement sends POST /v1/placement-previews: Would this instance start, and where?
//
// Takes the body of a create, in which `name` may be left out, and reserves nothing.
func (c *Client) PreviewPlacement(ctx context.Context, body InstanceCreate, params *PreviewPlacementParams, options ...CallOption) (*Preview, error) {
	r := newRequest("POST", "/v1/placement-previews", options)
	r.body = body
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Preview](ctx, c, r)
}

// ListProjects sends GET /v1/projects: List projects.
func (c *Client) ListProjects(ctx context.Context, params *ListProjectsParams, options ...CallOption) (*ProjectPage, error) {
	r := newRequest("GET", "/v1/projects", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	return fetch[ProjectPage](ctx, c, r)
}

// AllProjects yields the items of every page of [Client.ListProjects]. An error is the last thing yielded.
func (c *Client) AllProjects(ctx context.Context, params *ListProjectsParams) iter.Seq2[Project, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Project, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListProjects(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateProject sends POST /v1/projects: Create a project.
func (c *Client) CreateProject(ctx context.Context, body ProjectSettings, params *CreateProjectParams, options ...CallOption) (*Project, error) {
	r := newRequest("POST", "/v1/projects", options)
	r.body = body
	p := orZero(params)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Project](ctx, c, r)
}

// DeleteProject sends DELETE /v1/projects/{project}: Delete a project.
//
// It must hold no instances or groups. Its tokens stop working. The project `default` cannot be deleted.
func (c *Client) DeleteProject(ctx context.Context, project string, params *DeleteProjectParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/projects/{project}", options, project)
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetProjectParams defines parameters for GetProject. There are none yet.
type GetProjectParams struct{}

// GetProject sends GET /v1/projects/{project}: Read a project.
func (c *Client) GetProject(ctx context.Context, project string, params *GetProjectParams, options ...CallOption) (*Project, error) {
	r := newRequest("GET", "/v1/projects/{project}", options, project)
	return fetch[Project](ctx, c, r)
}

// UpdateProject sends PATCH /v1/projects/{project}: Change a project.
func (c *Client) UpdateProject(ctx context.Context, project string, body ProjectSettings, params *UpdateProjectParams, options ...CallOption) (*Project, error) {
	r := newRequest("PATCH", "/v1/projects/{project}", options, project)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Project](ctx, c, r)
}

// ListRisks sends GET /v1/risks: Which sled, rack or zone can we not afford to lose?
//
// Simulates the loss of each failure domain that holds instances, one at a time, and places those instances on
// the rest of the fleet under all their constraints.
func (c *Client) ListRisks(ctx context.Context, params *ListRisksParams, options ...CallOption) (*RiskPage, error) {
	r := newRequest("GET", "/v1/risks", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("failure_domain", p.FailureDomain)
	r.setQuery("domain", p.Domain)
	return fetch[RiskPage](ctx, c, r)
}

// AllRisks yields the items of every page of [Client.ListRisks]. An error is the last thing yielded.
func (c *Client) AllRisks(ctx context.Context, params *ListRisksParams) iter.Seq2[Risk, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Risk, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListRisks(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// PlanRoom sends POST /v1/room-plans: Which few moves would make this instance fit?
//
// Reserves and moves nothing. Apply the moves in order with `migrate`, each to its named sled, and then start
// the instance.
func (c *Client) PlanRoom(ctx context.Context, body RoomRequest, params *PlanRoomParams, options ...CallOption) (*RoomPlan, error) {
	r := newRequest("POST", "/v1/room-plans", options)
	r.body = body
	p := orZero(params)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[RoomPlan](ctx, c, r)
}

// ListSagas sends GET /v1/sagas: List sagas.
//
// Finished sagas are kept for a day.
func (c *Client) ListSagas(ctx context.Context, params *ListSagasParams, options ...CallOption) (*SagaPage, error) {
	r := newRequest("GET", "/v1/sagas", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	r.setQuery("instance", p.Instance)
	r.setQuery("kind", p.Kind)
	r.setQuery("state", p.State)
	r.setQuery("stuck", p.Stuck)
	return fetch[SagaPage](ctx, c, r)
}

// AllSagas yields the items of every page of [Client.ListSagas]. An error is the last thing yielded.
func (c *Client) AllSagas(ctx context.Context, params *ListSagasParams) iter.Seq2[Saga, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Saga, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListSagas(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// GetSagaParams defines parameters for GetSaga. There are none yet.
type GetSagaParams struct{}

// GetSaga sends GET /v1/sagas/{saga}: Read a saga.
func (c *Client) GetSaga(ctx context.Context, saga string, params *GetSagaParams, options ...CallOption) (*Saga, error) {
	r := newRequest("GET", "/v1/sagas/{saga}", options, saga)
	return fetch[Saga](ctx, c, r)
}

// ListSleds sends GET /v1/sleds: List sleds.
func (c *Client) ListSleds(ctx context.Context, params *ListSledsParams, options ...CallOption) (*SledPage, error) {
	r := newRequest("GET", "/v1/sleds", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("zone", p.Zone)
	r.setQuery("rack", p.Rack)
	r.setQuery("host_class", p.HostClass)
	r.setQuery("policy", p.Policy)
	r.setQuery("health", p.Health)
	r.setQuery("label", p.Label)
	return fetch[SledPage](ctx, c, r)
}

// AllSleds yields the items of every page of [Client.ListSleds]. An error is the last thing yielded.
func (c *Client) AllSleds(ctx context.Context, params *ListSledsParams) iter.Seq2[Sled, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Sled, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListSleds(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// DeleteSled sends DELETE /v1/sleds/{sled}: Delete a sled.
//
// The sled must hold no instances: drain or expunge it first. Its name can then be used again.
func (c *Client) DeleteSled(ctx context.Context, sled string, params *DeleteSledParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/sleds/{sled}", options, sled)
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetSledParams defines parameters for GetSled. There are none yet.
type GetSledParams struct{}

// GetSled sends GET /v1/sleds/{sled}: Read a sled.
func (c *Client) GetSled(ctx context.Context, sled string, params *GetSledParams, options ...CallOption) (*Sled, error) {
	r := newRequest("GET", "/v1/sleds/{sled}", options, sled)
	return fetch[Sled](ctx, c, r)
}

// UpdateSled sends PATCH /v1/sleds/{sled}: Change, cordon or expunge a sled.
func (c *Client) UpdateSled(ctx context.Context, sled string, body SledUpdate, params *UpdateSledParams, options ...CallOption) (*Sled, error) {
	r := newRequest("PATCH", "/v1/sleds/{sled}", options, sled)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Sled](ctx, c, r)
}

// RegisterSled sends PUT /v1/sleds/{sled}: Register a sled, or replace its hardware.
//
// Only `hardware_threads` and `reservoir_ram` are required. The hardware is replaced. `rack`, `zone`,
// `host_class`, `labels`, `cpu_overcommit` and the agent fields keep their values where you omit them.
//
// A sled that holds instances cannot move to another rack or zone, or gain or lose its agent (409). One that
// shrinks below what it holds keeps its instances, shows `over_capacity`, and takes no more.
func (c *Client) RegisterSled(ctx context.Context, sled string, body SledSettings, params *RegisterSledParams, options ...CallOption) (*Sled, error) {
	r := newRequest("PUT", "/v1/sleds/{sled}", options, sled)
	r.body = body
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Sled](ctx, c, r)
}

// CancelDrainParams defines parameters for CancelDrain. There are none yet.
type CancelDrainParams struct{}

// CancelDrain sends DELETE /v1/sleds/{sled}/drain: Cancel a drain.
//
// No further migration begins. Those under way finish, and the sled stays cordoned.
func (c *Client) CancelDrain(ctx context.Context, sled string, params *CancelDrainParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/sleds/{sled}/drain", options, sled)
	_, err := c.do(ctx, r)
	return err
}

// GetDrainParams defines parameters for GetDrain. There are none yet.
type GetDrainParams struct{}

// GetDrain sends GET /v1/sleds/{sled}/drain: Read the progress of a sled's latest drain.
func (c *Client) GetDrain(ctx context.Context, sled string, params *GetDrainParams, options ...CallOption) (*Drain, error) {
	r := newRequest("GET", "/v1/sleds/{sled}/drain", options, sled)
	return fetch[Drain](ctx, c, r)
}

// DrainSled sends POST /v1/sleds/{sled}/drain: Move every instance off a sled.
//
// Cordons the sled, returns the plan, and carries it out in the background. An affinity group whose policy is
// `fail` moves together. Instances that cannot move are listed with their refusals, and tried again until the
// drain is cancelled.
func (c *Client) DrainSled(ctx context.Context, sled string, params *DrainSledParams, options ...CallOption) (*Drain, error) {
	r := newRequest("POST", "/v1/sleds/{sled}/drain", options, sled)
	p := orZero(params)
	r.setQuery("dry_run", p.DryRun)
	r.setQuery("concurrency", p.Concurrency)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Drain](ctx, c, r)
}

// SendHeartbeatParams defines parameters for SendHeartbeat. There are none yet.
type SendHeartbeatParams struct{}

// SendHeartbeat sends POST /v1/sleds/{sled}/heartbeat: Report that a sled's agent is alive.
//
// Sent by `sled-agent`. It is always safe to repeat. A 404 asks the agent to register again, and a 409 says that
// its sled is expunged.
func (c *Client) SendHeartbeat(ctx context.Context, sled string, body Heartbeat, params *SendHeartbeatParams, options ...CallOption) (*HeartbeatReply, error) {
	r := newRequest("POST", "/v1/sleds/{sled}/heartbeat", options, sled)
	r.body = body
	return fetch[HeartbeatReply](ctx, c, r)
}

// ListSledInstances sends GET /v1/sleds/{sled}/instances: List the instances on a sled, in all projects.
//
// Includes instances that are moving onto the sled.
func (c *Client) ListSledInstances(ctx context.Context, sled string, params *ListSledInstancesParams, options ...CallOption) (*InstancePage, error) {
	r := newRequest("GET", "/v1/sleds/{sled}/instances", options, sled)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	return fetch[InstancePage](ctx, c, r)
}

// AllSledInstances yields the items of every page of [Client.ListSledInstances]. An error is the last thing yielded.
func (c *Client) AllSledInstances(ctx context.Context, sled string, params *ListSledInstancesParams) iter.Seq2[Instance, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Instance, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListSledInstances(ctx, sled, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// ListTokens sends GET /v1/tokens: List tokens.
func (c *Client) ListTokens(ctx context.Context, params *ListTokensParams, options ...CallOption) (*TokenPage, error) {
	r := newRequest("GET", "/v1/tokens", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("role", p.Role)
	return fetch[TokenPage](ctx, c, r)
}

// AllTokens yields the items of every page of [Client.ListTokens]. An error is the last thing yielded.
func (c *Client) AllTokens(ctx context.Context, params *ListTokensParams) iter.Seq2[Token, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Token, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListTokens(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// CreateToken sends POST /v1/tokens: Create a token.
//
// The reply holds the secret in `token`. It cannot be read again.
func (c *Client) CreateToken(ctx context.Context, body TokenSettings, params *CreateTokenParams, options ...CallOption) (*Token, error) {
	r := newRequest("POST", "/v1/tokens", options)
	r.body = body
	p := orZero(params)
	r.setHeader("Idempotency-Key", p.IdempotencyKey)
	return fetch[Token](ctx, c, r)
}

// RevokeToken sends DELETE /v1/tokens/{token}: Revoke a token.
//
// It stops working at once, on every replica. The last admin token cannot be revoked.
func (c *Client) RevokeToken(ctx context.Context, token string, params *RevokeTokenParams, options ...CallOption) error {
	r := newRequest("DELETE", "/v1/tokens/{token}", options, token)
	p := orZero(params)
	r.setHeader("If-Match", p.IfMatch)
	_, err := c.do(ctx, r)
	return err
}

// GetTokenParams defines parameters for GetToken. There are none yet.
type GetTokenParams struct{}

// GetToken sends GET /v1/tokens/{token}: Read a token.
func (c *Client) GetToken(ctx context.Context, token string, params *GetTokenParams, options ...CallOption) (*Token, error) {
	r := newRequest("GET", "/v1/tokens/{token}", options, token)
	return fetch[Token](ctx, c, r)
}

// UpdateToken sends PATCH /v1/tokens/{token}: Change a token's description or expiry.
func (c *Client) UpdateToken(ctx context.Context, token string, body TokenSettings, params *UpdateTokenParams, options ...CallOption) (*Token, error) {
	r := newRequest("PATCH", "/v1/tokens/{token}", options, token)
	r.body = body
	p := orZero(params)
	r.setQuery("update_mask", p.UpdateMask)
	r.setHeader("If-Match", p.IfMatch)
	return fetch[Token](ctx, c, r)
}

// ListViolations sends GET /v1/violations: Which groups and constraints do not hold now?
//
// Placement never breaks a required constraint, but a sled can change under a running instance, and a group
// whose policy is `allow` gives way.
func (c *Client) ListViolations(ctx context.Context, params *ListViolationsParams, options ...CallOption) (*ViolationPage, error) {
	r := newRequest("GET", "/v1/violations", options)
	p := orZero(params)
	r.setQuery("limit", p.Limit)
	r.setQuery("page_token", p.PageToken)
	r.setQuery("project", cmp.Or(p.Project, c.project))
	return fetch[ViolationPage](ctx, c, r)
}

// AllViolations yields the items of every page of [Client.ListViolations]. An error is the last thing yielded.
func (c *Client) AllViolations(ctx context.Context, params *ListViolationsParams) iter.Seq2[Violation, error] {
	first := orZero(params)
	return pages(first.PageToken, func(pageToken string) ([]Violation, *string, error) {
		p := first
		p.PageToken = pageToken
		page, err := c.ListViolations(ctx, &p)
		if err != nil {
			return nil, nil, err
		}
		return page.Items, page.NextPage, nil
	})
}

// ClientWithResponses builds on ClientInterface to offer response payloads
type ClientWithResponses struct {
	ClientInterface
}

// NewClientWithResponses creates a new ClientWithResponses, which wraps
// Client with return type handling
func NewClientWithResponses(server string, opts ...ClientOption) (*ClientWithResponses, error) {
	client, err := NewClient(server, opts...)
	if err != nil {
		return nil, err
	}
	return &ClientWithResponses{client}, nil
}

// WithBaseURL overrides the baseURL.
func WithBaseURL(baseURL string) ClientOption {
	return func(c *Client) error {
		newBaseURL, err := url.Parse(baseURL)
		if err != nil {
			return err
		}
		c.Server = newBaseURL.String()
		return nil
	}
}

// ClientWithResponsesInterface is the interface specification for the client with responses above.
type ClientWithResponsesInterface interface {

	// GetHealthWithResponse Check that the process is alive
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /healthz (the `GetHealth` operationId).
	GetHealthWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetHealthResponse, error)

	// GetMetricsWithResponse Read the Prometheus metrics
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /metrics (the `GetMetrics` operationId).
	GetMetricsWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetMetricsResponse, error)

	// GetOpenAPIWithResponse Read this document
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /openapi.yaml (the `GetOpenAPI` operationId).
	GetOpenAPIWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetOpenAPIResponse, error)

	// GetReadinessWithResponse Check that this replica can serve
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /readyz (the `GetReadiness` operationId).
	GetReadinessWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetReadinessResponse, error)

	// ListAffinityGroupsWithResponse List affinity groups
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/affinity-groups (the `ListAffinityGroups` operationId).
	ListAffinityGroupsWithResponse(ctx context.Context, params *ListAffinityGroupsParams, reqEditors ...RequestEditorFn) (*ListAffinityGroupsResponse, error)

	// CreateAffinityGroupWithBodyWithResponse Create an affinity group
	//
	// Members of an affinity group start on the same sled, or in the same rack or zone, as the members that are
	// already running.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/affinity-groups (the `CreateAffinityGroup` operationId).
	CreateAffinityGroupWithBodyWithResponse(ctx context.Context, params *CreateAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateAffinityGroupResponse, error)

	// CreateAffinityGroupWithResponse Create an affinity group
	//
	// Members of an affinity group start on the same sled, or in the same rack or zone, as the members that are
	// already running.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/affinity-groups (the `CreateAffinityGroup` operationId).
	CreateAffinityGroupWithResponse(ctx context.Context, params *CreateAffinityGroupParams, body CreateAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateAffinityGroupResponse, error)

	// DeleteAffinityGroupWithResponse Delete an affinity group
	//
	// Its members stay where they are.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/affinity-groups/{group} (the `DeleteAffinityGroup` operationId).
	DeleteAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *DeleteAffinityGroupParams, reqEditors ...RequestEditorFn) (*DeleteAffinityGroupResponse, error)

	// GetAffinityGroupWithResponse Read an affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/affinity-groups/{group} (the `GetAffinityGroup` operationId).
	GetAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *GetAffinityGroupParams, reqEditors ...RequestEditorFn) (*GetAffinityGroupResponse, error)

	// UpdateAffinityGroupWithBodyWithResponse Change an affinity group
	//
	// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/affinity-groups/{group} (the `UpdateAffinityGroup` operationId).
	UpdateAffinityGroupWithBodyWithResponse(ctx context.Context, group GroupRef, params *UpdateAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateAffinityGroupResponse, error)

	// UpdateAffinityGroupWithResponse Change an affinity group
	//
	// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/affinity-groups/{group} (the `UpdateAffinityGroup` operationId).
	UpdateAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *UpdateAffinityGroupParams, body UpdateAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateAffinityGroupResponse, error)

	// ListAffinityGroupMembersWithResponse List the members of an affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/affinity-groups/{group}/members (the `ListAffinityGroupMembers` operationId).
	ListAffinityGroupMembersWithResponse(ctx context.Context, group GroupRef, params *ListAffinityGroupMembersParams, reqEditors ...RequestEditorFn) (*ListAffinityGroupMembersResponse, error)

	// RemoveAffinityGroupMemberWithResponse Take an instance out of an affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/affinity-groups/{group}/members/{instance} (the `RemoveAffinityGroupMember` operationId).
	RemoveAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *RemoveAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*RemoveAffinityGroupMemberResponse, error)

	// GetAffinityGroupMemberWithResponse Read a member of an affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/affinity-groups/{group}/members/{instance} (the `GetAffinityGroupMember` operationId).
	GetAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *GetAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*GetAffinityGroupMemberResponse, error)

	// AddAffinityGroupMemberWithResponse Add an instance to an affinity group
	//
	// A stopped instance can always join, and the rule applies from its next start. Joining never moves an instance,
	// so a running one gets a 409 if its present sled would break a group whose policy is `fail`.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PUT /v1/affinity-groups/{group}/members/{instance} (the `AddAffinityGroupMember` operationId).
	AddAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *AddAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*AddAffinityGroupMemberResponse, error)

	// ListAntiAffinityGroupsWithResponse List anti-affinity groups
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/anti-affinity-groups (the `ListAntiAffinityGroups` operationId).
	ListAntiAffinityGroupsWithResponse(ctx context.Context, params *ListAntiAffinityGroupsParams, reqEditors ...RequestEditorFn) (*ListAntiAffinityGroupsResponse, error)

	// CreateAntiAffinityGroupWithBodyWithResponse Create an anti-affinity group
	//
	// Members of an anti-affinity group start on different sleds, or in different racks or zones.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/anti-affinity-groups (the `CreateAntiAffinityGroup` operationId).
	CreateAntiAffinityGroupWithBodyWithResponse(ctx context.Context, params *CreateAntiAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateAntiAffinityGroupResponse, error)

	// CreateAntiAffinityGroupWithResponse Create an anti-affinity group
	//
	// Members of an anti-affinity group start on different sleds, or in different racks or zones.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/anti-affinity-groups (the `CreateAntiAffinityGroup` operationId).
	CreateAntiAffinityGroupWithResponse(ctx context.Context, params *CreateAntiAffinityGroupParams, body CreateAntiAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateAntiAffinityGroupResponse, error)

	// DeleteAntiAffinityGroupWithResponse Delete an anti-affinity group
	//
	// Its members stay where they are.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/anti-affinity-groups/{group} (the `DeleteAntiAffinityGroup` operationId).
	DeleteAntiAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *DeleteAntiAffinityGroupParams, reqEditors ...RequestEditorFn) (*DeleteAntiAffinityGroupResponse, error)

	// GetAntiAffinityGroupWithResponse Read an anti-affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/anti-affinity-groups/{group} (the `GetAntiAffinityGroup` operationId).
	GetAntiAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *GetAntiAffinityGroupParams, reqEditors ...RequestEditorFn) (*GetAntiAffinityGroupResponse, error)

	// UpdateAntiAffinityGroupWithBodyWithResponse Change an anti-affinity group
	//
	// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/anti-affinity-groups/{group} (the `UpdateAntiAffinityGroup` operationId).
	UpdateAntiAffinityGroupWithBodyWithResponse(ctx context.Context, group GroupRef, params *UpdateAntiAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateAntiAffinityGroupResponse, error)

	// UpdateAntiAffinityGroupWithResponse Change an anti-affinity group
	//
	// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/anti-affinity-groups/{group} (the `UpdateAntiAffinityGroup` operationId).
	UpdateAntiAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *UpdateAntiAffinityGroupParams, body UpdateAntiAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateAntiAffinityGroupResponse, error)

	// ListAntiAffinityGroupMembersWithResponse List the members of an anti-affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/anti-affinity-groups/{group}/members (the `ListAntiAffinityGroupMembers` operationId).
	ListAntiAffinityGroupMembersWithResponse(ctx context.Context, group GroupRef, params *ListAntiAffinityGroupMembersParams, reqEditors ...RequestEditorFn) (*ListAntiAffinityGroupMembersResponse, error)

	// RemoveAntiAffinityGroupMemberWithResponse Take an instance out of an anti-affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/anti-affinity-groups/{group}/members/{instance} (the `RemoveAntiAffinityGroupMember` operationId).
	RemoveAntiAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *RemoveAntiAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*RemoveAntiAffinityGroupMemberResponse, error)

	// GetAntiAffinityGroupMemberWithResponse Read a member of an anti-affinity group
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/anti-affinity-groups/{group}/members/{instance} (the `GetAntiAffinityGroupMember` operationId).
	GetAntiAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *GetAntiAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*GetAntiAffinityGroupMemberResponse, error)

	// AddAntiAffinityGroupMemberWithResponse Add an instance to an anti-affinity group
	//
	// A stopped instance can always join, and the rule applies from its next start. Joining never moves an instance,
	// so a running one gets a 409 if its present sled would break a group whose policy is `fail`.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PUT /v1/anti-affinity-groups/{group}/members/{instance} (the `AddAntiAffinityGroupMember` operationId).
	AddAntiAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *AddAntiAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*AddAntiAffinityGroupMemberResponse, error)

	// GetCapacityWithResponse How much is there, and how many more would fit?
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/capacity (the `GetCapacity` operationId).
	GetCapacityWithResponse(ctx context.Context, params *GetCapacityParams, reqEditors ...RequestEditorFn) (*GetCapacityResponse, error)

	// ListClusterTemplatesWithResponse List cluster templates
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/cluster-templates (the `ListClusterTemplates` operationId).
	ListClusterTemplatesWithResponse(ctx context.Context, params *ListClusterTemplatesParams, reqEditors ...RequestEditorFn) (*ListClusterTemplatesResponse, error)

	// CreateClusterTemplateWithBodyWithResponse Create a cluster template
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/cluster-templates (the `CreateClusterTemplate` operationId).
	CreateClusterTemplateWithBodyWithResponse(ctx context.Context, params *CreateClusterTemplateParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateClusterTemplateResponse, error)

	// CreateClusterTemplateWithResponse Create a cluster template
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/cluster-templates (the `CreateClusterTemplate` operationId).
	CreateClusterTemplateWithResponse(ctx context.Context, params *CreateClusterTemplateParams, body CreateClusterTemplateJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateClusterTemplateResponse, error)

	// DeleteClusterTemplateWithResponse Delete a cluster template
	//
	// Existing clusters keep what they copied.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/cluster-templates/{template} (the `DeleteClusterTemplate` operationId).
	DeleteClusterTemplateWithResponse(ctx context.Context, template ClusterTemplateRef, params *DeleteClusterTemplateParams, reqEditors ...RequestEditorFn) (*DeleteClusterTemplateResponse, error)

	// GetClusterTemplateWithResponse Read a cluster template
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/cluster-templates/{template} (the `GetClusterTemplate` operationId).
	GetClusterTemplateWithResponse(ctx context.Context, template ClusterTemplateRef, reqEditors ...RequestEditorFn) (*GetClusterTemplateResponse, error)

	// UpdateClusterTemplateWithBodyWithResponse Change a cluster template
	//
	// Existing clusters keep what they copied.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/cluster-templates/{template} (the `UpdateClusterTemplate` operationId).
	UpdateClusterTemplateWithBodyWithResponse(ctx context.Context, template ClusterTemplateRef, params *UpdateClusterTemplateParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateClusterTemplateResponse, error)

	// UpdateClusterTemplateWithResponse Change a cluster template
	//
	// Existing clusters keep what they copied.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/cluster-templates/{template} (the `UpdateClusterTemplate` operationId).
	UpdateClusterTemplateWithResponse(ctx context.Context, template ClusterTemplateRef, params *UpdateClusterTemplateParams, body UpdateClusterTemplateJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateClusterTemplateResponse, error)

	// ListClustersWithResponse List clusters
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/clusters (the `ListClusters` operationId).
	ListClustersWithResponse(ctx context.Context, params *ListClustersParams, reqEditors ...RequestEditorFn) (*ListClustersResponse, error)

	// CreateClusterWithBodyWithResponse Create a cluster
	//
	// The cluster gets every node set of its template. You may give other sizes and spreads. Its first nodes are
	// placed all at once or not at all: until they fit, it is `pending` and `status.refusal` says why. With `wait`,
	// the reply comes when it is no longer pending or the time is up.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/clusters (the `CreateCluster` operationId).
	CreateClusterWithBodyWithResponse(ctx context.Context, params *CreateClusterParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateClusterResponse, error)

	// CreateClusterWithResponse Create a cluster
	//
	// The cluster gets every node set of its template. You may give other sizes and spreads. Its first nodes are
	// placed all at once or not at all: until they fit, it is `pending` and `status.refusal` says why. With `wait`,
	// the reply comes when it is no longer pending or the time is up.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/clusters (the `CreateCluster` operationId).
	CreateClusterWithResponse(ctx context.Context, params *CreateClusterParams, body CreateClusterJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateClusterResponse, error)

	// DeleteClusterWithResponse Delete a cluster
	//
	// Its nodes are stopped and deleted. The cluster is `deleting` until the last is gone.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/clusters/{cluster} (the `DeleteCluster` operationId).
	DeleteClusterWithResponse(ctx context.Context, cluster ClusterRef, params *DeleteClusterParams, reqEditors ...RequestEditorFn) (*DeleteClusterResponse, error)

	// GetClusterWithResponse Read a cluster
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/clusters/{cluster} (the `GetCluster` operationId).
	GetClusterWithResponse(ctx context.Context, cluster ClusterRef, params *GetClusterParams, reqEditors ...RequestEditorFn) (*GetClusterResponse, error)

	// UpdateClusterWithBodyWithResponse Change a cluster
	//
	// Only the description and the sizes can change, as in `?update_mask=spec.node_sets.gpu.size`. A size that is
	// masked but absent is a 400. Lack of room is not an error here: the set grows as far as it can, and the
	// `degraded` condition says why it went no further. Shrinking stops nodes at once, also on sleds with no agent.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/clusters/{cluster} (the `UpdateCluster` operationId).
	UpdateClusterWithBodyWithResponse(ctx context.Context, cluster ClusterRef, params *UpdateClusterParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateClusterResponse, error)

	// UpdateClusterWithResponse Change a cluster
	//
	// Only the description and the sizes can change, as in `?update_mask=spec.node_sets.gpu.size`. A size that is
	// masked but absent is a 400. Lack of room is not an error here: the set grows as far as it can, and the
	// `degraded` condition says why it went no further. Shrinking stops nodes at once, also on sleds with no agent.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/clusters/{cluster} (the `UpdateCluster` operationId).
	UpdateClusterWithResponse(ctx context.Context, cluster ClusterRef, params *UpdateClusterParams, body UpdateClusterJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateClusterResponse, error)

	// ListEventsWithResponse Page through what happened, or stream it
	//
	// Events come in the order of their ids, and none ever appears behind one that you have read. To follow them,
	// pass the last id that you saw as `after`. If events after it have passed their retention, the reply is a 410.
	//
	// With `Accept: text/event-stream` the reply is a stream of server-sent events, each with its `id` and the event
	// as `data`, which resumes from `Last-Event-ID`.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/events (the `ListEvents` operationId).
	ListEventsWithResponse(ctx context.Context, params *ListEventsParams, reqEditors ...RequestEditorFn) (*ListEventsResponse, error)

	// GetFleetMapWithResponse Read the place and use of every sled at once
	//
	// A compact summary for drawing the fleet.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/fleet-map (the `GetFleetMap` operationId).
	GetFleetMapWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetFleetMapResponse, error)

	// ListHostClassesWithResponse List host classes
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/host-classes (the `ListHostClasses` operationId).
	ListHostClassesWithResponse(ctx context.Context, params *ListHostClassesParams, reqEditors ...RequestEditorFn) (*ListHostClassesResponse, error)

	// CreateHostClassWithBodyWithResponse Create a host class
	//
	// Sleds say which class they are of in `host_class`.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/host-classes (the `CreateHostClass` operationId).
	CreateHostClassWithBodyWithResponse(ctx context.Context, params *CreateHostClassParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateHostClassResponse, error)

	// CreateHostClassWithResponse Create a host class
	//
	// Sleds say which class they are of in `host_class`.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/host-classes (the `CreateHostClass` operationId).
	CreateHostClassWithResponse(ctx context.Context, params *CreateHostClassParams, body CreateHostClassJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateHostClassResponse, error)

	// DeleteHostClassWithResponse Delete a host class
	//
	// No template or cluster may use it.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/host-classes/{class} (the `DeleteHostClass` operationId).
	DeleteHostClassWithResponse(ctx context.Context, class HostClassRef, params *DeleteHostClassParams, reqEditors ...RequestEditorFn) (*DeleteHostClassResponse, error)

	// GetHostClassWithResponse Read a host class
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/host-classes/{class} (the `GetHostClass` operationId).
	GetHostClassWithResponse(ctx context.Context, class HostClassRef, reqEditors ...RequestEditorFn) (*GetHostClassResponse, error)

	// UpdateHostClassWithBodyWithResponse Change a host class
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/host-classes/{class} (the `UpdateHostClass` operationId).
	UpdateHostClassWithBodyWithResponse(ctx context.Context, class HostClassRef, params *UpdateHostClassParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateHostClassResponse, error)

	// UpdateHostClassWithResponse Change a host class
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/host-classes/{class} (the `UpdateHostClass` operationId).
	UpdateHostClassWithResponse(ctx context.Context, class HostClassRef, params *UpdateHostClassParams, body UpdateHostClassJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateHostClassResponse, error)

	// CreateInstanceBatchWithBodyWithResponse Create and start many instances, all or none
	//
	// Up to 1,000 instances, of any sizes and groups, are reserved in one transaction. Their order does not change
	// whether they fit. If they cannot all be placed nothing is created, and `batch` in the refusal says which one
	// did not fit and whether any arrangement could exist. The body may be up to 8 MiB.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instance-batches (the `CreateInstanceBatch` operationId).
	CreateInstanceBatchWithBodyWithResponse(ctx context.Context, params *CreateInstanceBatchParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateInstanceBatchResponse, error)

	// CreateInstanceBatchWithResponse Create and start many instances, all or none
	//
	// Up to 1,000 instances, of any sizes and groups, are reserved in one transaction. Their order does not change
	// whether they fit. If they cannot all be placed nothing is created, and `batch` in the refusal says which one
	// did not fit and whether any arrangement could exist. The body may be up to 8 MiB.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instance-batches (the `CreateInstanceBatch` operationId).
	CreateInstanceBatchWithResponse(ctx context.Context, params *CreateInstanceBatchParams, body CreateInstanceBatchJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateInstanceBatchResponse, error)

	// ListInstanceTypesWithResponse List instance types
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/instance-types (the `ListInstanceTypes` operationId).
	ListInstanceTypesWithResponse(ctx context.Context, params *ListInstanceTypesParams, reqEditors ...RequestEditorFn) (*ListInstanceTypesResponse, error)

	// CreateInstanceTypeWithBodyWithResponse Create an instance type
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instance-types (the `CreateInstanceType` operationId).
	CreateInstanceTypeWithBodyWithResponse(ctx context.Context, params *CreateInstanceTypeParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateInstanceTypeResponse, error)

	// CreateInstanceTypeWithResponse Create an instance type
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instance-types (the `CreateInstanceType` operationId).
	CreateInstanceTypeWithResponse(ctx context.Context, params *CreateInstanceTypeParams, body CreateInstanceTypeJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateInstanceTypeResponse, error)

	// DeleteInstanceTypeWithResponse Delete an instance type
	//
	// Existing instances keep what they copied.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/instance-types/{type} (the `DeleteInstanceType` operationId).
	DeleteInstanceTypeWithResponse(ctx context.Context, pType InstanceTypeRef, params *DeleteInstanceTypeParams, reqEditors ...RequestEditorFn) (*DeleteInstanceTypeResponse, error)

	// GetInstanceTypeWithResponse Read an instance type
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/instance-types/{type} (the `GetInstanceType` operationId).
	GetInstanceTypeWithResponse(ctx context.Context, pType InstanceTypeRef, reqEditors ...RequestEditorFn) (*GetInstanceTypeResponse, error)

	// UpdateInstanceTypeWithBodyWithResponse Change an instance type
	//
	// Existing instances keep what they copied.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/instance-types/{type} (the `UpdateInstanceType` operationId).
	UpdateInstanceTypeWithBodyWithResponse(ctx context.Context, pType InstanceTypeRef, params *UpdateInstanceTypeParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateInstanceTypeResponse, error)

	// UpdateInstanceTypeWithResponse Change an instance type
	//
	// Existing instances keep what they copied.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/instance-types/{type} (the `UpdateInstanceType` operationId).
	UpdateInstanceTypeWithResponse(ctx context.Context, pType InstanceTypeRef, params *UpdateInstanceTypeParams, body UpdateInstanceTypeJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateInstanceTypeResponse, error)

	// ListInstancesWithResponse List instances
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/instances (the `ListInstances` operationId).
	ListInstancesWithResponse(ctx context.Context, params *ListInstancesParams, reqEditors ...RequestEditorFn) (*ListInstancesResponse, error)

	// CreateInstanceWithBodyWithResponse Create an instance, and optionally start it
	//
	// With `"start": true` the instance is created only if it starts: a start that is refused or rolled back creates
	// nothing, so you can send the same request again.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances (the `CreateInstance` operationId).
	CreateInstanceWithBodyWithResponse(ctx context.Context, params *CreateInstanceParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateInstanceResponse, error)

	// CreateInstanceWithResponse Create an instance, and optionally start it
	//
	// With `"start": true` the instance is created only if it starts: a start that is refused or rolled back creates
	// nothing, so you can send the same request again.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances (the `CreateInstance` operationId).
	CreateInstanceWithResponse(ctx context.Context, params *CreateInstanceParams, body CreateInstanceJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateInstanceResponse, error)

	// DeleteInstanceWithResponse Delete an instance
	//
	// The instance must be `stopped` or `failed`.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/instances/{instance} (the `DeleteInstance` operationId).
	DeleteInstanceWithResponse(ctx context.Context, instance InstanceRef, params *DeleteInstanceParams, reqEditors ...RequestEditorFn) (*DeleteInstanceResponse, error)

	// GetInstanceWithResponse Read an instance
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/instances/{instance} (the `GetInstance` operationId).
	GetInstanceWithResponse(ctx context.Context, instance InstanceRef, params *GetInstanceParams, reqEditors ...RequestEditorFn) (*GetInstanceResponse, error)

	// UpdateInstanceWithBodyWithResponse Change or resize an instance
	//
	// `description` and `auto_restart` can change at any time. Everything else needs the instance to be `stopped` or
	// `failed`, and applies from its next start. Setting `instance_type` replaces the instance's size and hardware
	// fields with that type's. Groups are joined and left through their `members` routes.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/instances/{instance} (the `UpdateInstance` operationId).
	UpdateInstanceWithBodyWithResponse(ctx context.Context, instance InstanceRef, params *UpdateInstanceParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateInstanceResponse, error)

	// UpdateInstanceWithResponse Change or resize an instance
	//
	// `description` and `auto_restart` can change at any time. Everything else needs the instance to be `stopped` or
	// `failed`, and applies from its next start. Setting `instance_type` replaces the instance's size and hardware
	// fields with that type's. Groups are joined and left through their `members` routes.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/instances/{instance} (the `UpdateInstance` operationId).
	UpdateInstanceWithResponse(ctx context.Context, instance InstanceRef, params *UpdateInstanceParams, body UpdateInstanceJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateInstanceResponse, error)

	// MigrateInstanceWithBodyWithResponse Move a running instance to another sled
	//
	// Every constraint and group of the instance applies to the new sled, also to one that you name. The instance
	// holds a reservation on both sleds until the move ends. Between sleds with no agent, the reply shows the
	// instance as `migrating` with its `target`: move the virtual machine yourself, then complete or abort the
	// migration.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances/{instance}/migrate (the `MigrateInstance` operationId).
	MigrateInstanceWithBodyWithResponse(ctx context.Context, instance InstanceRef, params *MigrateInstanceParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*MigrateInstanceResponse, error)

	// MigrateInstanceWithResponse Move a running instance to another sled
	//
	// Every constraint and group of the instance applies to the new sled, also to one that you name. The instance
	// holds a reservation on both sleds until the move ends. Between sleds with no agent, the reply shows the
	// instance as `migrating` with its `target`: move the virtual machine yourself, then complete or abort the
	// migration.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances/{instance}/migrate (the `MigrateInstance` operationId).
	MigrateInstanceWithResponse(ctx context.Context, instance InstanceRef, params *MigrateInstanceParams, body MigrateInstanceJSONRequestBody, reqEditors ...RequestEditorFn) (*MigrateInstanceResponse, error)

	// AbortMigrationWithResponse Report that an instance stays where it was
	//
	// For sleds with no agent. Releases the reservation on the new sled, and those of any instances that were to
	// move with this one.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances/{instance}/migrate/abort (the `AbortMigration` operationId).
	AbortMigrationWithResponse(ctx context.Context, instance InstanceRef, params *AbortMigrationParams, reqEditors ...RequestEditorFn) (*AbortMigrationResponse, error)

	// CompleteMigrationWithResponse Report that you have moved an instance
	//
	// For sleds with no agent. Releases the reservation on the old sled. Members of an affinity group that move
	// together stay `migrating` until each of them is reported.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances/{instance}/migrate/complete (the `CompleteMigration` operationId).
	CompleteMigrationWithResponse(ctx context.Context, instance InstanceRef, params *CompleteMigrationParams, reqEditors ...RequestEditorFn) (*CompleteMigrationResponse, error)

	// ExplainPlacementWithResponse Why is this instance here, and why not there?
	//
	// Judges a sled for the instance as the fleet is now, leaving the instance's own reservation aside.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/instances/{instance}/placement (the `ExplainPlacement` operationId).
	ExplainPlacementWithResponse(ctx context.Context, instance InstanceRef, params *ExplainPlacementParams, reqEditors ...RequestEditorFn) (*ExplainPlacementResponse, error)

	// StartInstanceWithResponse Start an instance
	//
	// Chooses a sled, reserves what the instance needs there, and has the agent of that sled run it. On a sled with
	// no agent the instance is `running` as soon as the reservation is made, and you launch the virtual machine
	// yourself.
	//
	// If no sled can take it, the instance will not start: its `run_state` stays as it was and `last_refusal` says
	// why. Starting an instance that is already starting waits for that start, and starting a running one changes
	// nothing.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances/{instance}/start (the `StartInstance` operationId).
	StartInstanceWithResponse(ctx context.Context, instance InstanceRef, params *StartInstanceParams, reqEditors ...RequestEditorFn) (*StartInstanceResponse, error)

	// StopInstanceWithResponse Stop an instance
	//
	// The reservation is released once the sled's agent confirms that the virtual machine is gone. On a sled with no
	// agent, this request is your word that it is gone.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/instances/{instance}/stop (the `StopInstance` operationId).
	StopInstanceWithResponse(ctx context.Context, instance InstanceRef, params *StopInstanceParams, reqEditors ...RequestEditorFn) (*StopInstanceResponse, error)

	// PreviewPlacementWithBodyWithResponse Would this instance start, and where?
	//
	// Takes the body of a create, in which `name` may be left out, and reserves nothing.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/placement-previews (the `PreviewPlacement` operationId).
	PreviewPlacementWithBodyWithResponse(ctx context.Context, params *PreviewPlacementParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*PreviewPlacementResponse, error)

	// PreviewPlacementWithResponse Would this instance start, and where?
	//
	// Takes the body of a create, in which `name` may be left out, and reserves nothing.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/placement-previews (the `PreviewPlacement` operationId).
	PreviewPlacementWithResponse(ctx context.Context, params *PreviewPlacementParams, body PreviewPlacementJSONRequestBody, reqEditors ...RequestEditorFn) (*PreviewPlacementResponse, error)

	// ListProjectsWithResponse List projects
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/projects (the `ListProjects` operationId).
	ListProjectsWithResponse(ctx context.Context, params *ListProjectsParams, reqEditors ...RequestEditorFn) (*ListProjectsResponse, error)

	// CreateProjectWithBodyWithResponse Create a project
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/projects (the `CreateProject` operationId).
	CreateProjectWithBodyWithResponse(ctx context.Context, params *CreateProjectParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateProjectResponse, error)

	// CreateProjectWithResponse Create a project
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/projects (the `CreateProject` operationId).
	CreateProjectWithResponse(ctx context.Context, params *CreateProjectParams, body CreateProjectJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateProjectResponse, error)

	// DeleteProjectWithResponse Delete a project
	//
	// It must hold no instances or groups. Its tokens stop working. The project `default` cannot be deleted.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/projects/{project} (the `DeleteProject` operationId).
	DeleteProjectWithResponse(ctx context.Context, project ProjectRef, params *DeleteProjectParams, reqEditors ...RequestEditorFn) (*DeleteProjectResponse, error)

	// GetProjectWithResponse Read a project
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/projects/{project} (the `GetProject` operationId).
	GetProjectWithResponse(ctx context.Context, project ProjectRef, reqEditors ...RequestEditorFn) (*GetProjectResponse, error)

	// UpdateProjectWithBodyWithResponse Change a project
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/projects/{project} (the `UpdateProject` operationId).
	UpdateProjectWithBodyWithResponse(ctx context.Context, project ProjectRef, params *UpdateProjectParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateProjectResponse, error)

	// UpdateProjectWithResponse Change a project
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/projects/{project} (the `UpdateProject` operationId).
	UpdateProjectWithResponse(ctx context.Context, project ProjectRef, params *UpdateProjectParams, body UpdateProjectJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateProjectResponse, error)

	// ListRisksWithResponse Which sled, rack or zone can we not afford to lose?
	//
	// Simulates the loss of each failure domain that holds instances, one at a time, and places those instances on
	// the rest of the fleet under all their constraints.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/risks (the `ListRisks` operationId).
	ListRisksWithResponse(ctx context.Context, params *ListRisksParams, reqEditors ...RequestEditorFn) (*ListRisksResponse, error)

	// PlanRoomWithBodyWithResponse Which few moves would make this instance fit?
	//
	// Reserves and moves nothing. Apply the moves in order with `migrate`, each to its named sled, and then start
	// the instance.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/room-plans (the `PlanRoom` operationId).
	PlanRoomWithBodyWithResponse(ctx context.Context, params *PlanRoomParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*PlanRoomResponse, error)

	// PlanRoomWithResponse Which few moves would make this instance fit?
	//
	// Reserves and moves nothing. Apply the moves in order with `migrate`, each to its named sled, and then start
	// the instance.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/room-plans (the `PlanRoom` operationId).
	PlanRoomWithResponse(ctx context.Context, params *PlanRoomParams, body PlanRoomJSONRequestBody, reqEditors ...RequestEditorFn) (*PlanRoomResponse, error)

	// ListSagasWithResponse List sagas
	//
	// Finished sagas are kept for a day.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/sagas (the `ListSagas` operationId).
	ListSagasWithResponse(ctx context.Context, params *ListSagasParams, reqEditors ...RequestEditorFn) (*ListSagasResponse, error)

	// GetSagaWithResponse Read a saga
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/sagas/{saga} (the `GetSaga` operationId).
	GetSagaWithResponse(ctx context.Context, saga SagaID, reqEditors ...RequestEditorFn) (*GetSagaResponse, error)

	// ListSledsWithResponse List sleds
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/sleds (the `ListSleds` operationId).
	ListSledsWithResponse(ctx context.Context, params *ListSledsParams, reqEditors ...RequestEditorFn) (*ListSledsResponse, error)

	// DeleteSledWithResponse Delete a sled
	//
	// The sled must hold no instances: drain or expunge it first. Its name can then be used again.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/sleds/{sled} (the `DeleteSled` operationId).
	DeleteSledWithResponse(ctx context.Context, sled SledRef, params *DeleteSledParams, reqEditors ...RequestEditorFn) (*DeleteSledResponse, error)

	// GetSledWithResponse Read a sled
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/sleds/{sled} (the `GetSled` operationId).
	GetSledWithResponse(ctx context.Context, sled SledRef, reqEditors ...RequestEditorFn) (*GetSledResponse, error)

	// UpdateSledWithBodyWithResponse Change, cordon or expunge a sled
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/sleds/{sled} (the `UpdateSled` operationId).
	UpdateSledWithBodyWithResponse(ctx context.Context, sled SledRef, params *UpdateSledParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateSledResponse, error)

	// UpdateSledWithResponse Change, cordon or expunge a sled
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/sleds/{sled} (the `UpdateSled` operationId).
	UpdateSledWithResponse(ctx context.Context, sled SledRef, params *UpdateSledParams, body UpdateSledJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateSledResponse, error)

	// RegisterSledWithBodyWithResponse Register a sled, or replace its hardware
	//
	// Only `hardware_threads` and `reservoir_ram` are required. The hardware is replaced. `rack`, `zone`,
	// `host_class`, `labels`, `cpu_overcommit` and the agent fields keep their values where you omit them.
	//
	// A sled that holds instances cannot move to another rack or zone, or gain or lose its agent (409). One that
	// shrinks below what it holds keeps its instances, shows `over_capacity`, and takes no more.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PUT /v1/sleds/{sled} (the `RegisterSled` operationId).
	RegisterSledWithBodyWithResponse(ctx context.Context, sled SledRef, params *RegisterSledParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*RegisterSledResponse, error)

	// RegisterSledWithResponse Register a sled, or replace its hardware
	//
	// Only `hardware_threads` and `reservoir_ram` are required. The hardware is replaced. `rack`, `zone`,
	// `host_class`, `labels`, `cpu_overcommit` and the agent fields keep their values where you omit them.
	//
	// A sled that holds instances cannot move to another rack or zone, or gain or lose its agent (409). One that
	// shrinks below what it holds keeps its instances, shows `over_capacity`, and takes no more.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PUT /v1/sleds/{sled} (the `RegisterSled` operationId).
	RegisterSledWithResponse(ctx context.Context, sled SledRef, params *RegisterSledParams, body RegisterSledJSONRequestBody, reqEditors ...RequestEditorFn) (*RegisterSledResponse, error)

	// CancelDrainWithResponse Cancel a drain
	//
	// No further migration begins. Those under way finish, and the sled stays cordoned.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/sleds/{sled}/drain (the `CancelDrain` operationId).
	CancelDrainWithResponse(ctx context.Context, sled SledRef, reqEditors ...RequestEditorFn) (*CancelDrainResponse, error)

	// GetDrainWithResponse Read the progress of a sled's latest drain
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/sleds/{sled}/drain (the `GetDrain` operationId).
	GetDrainWithResponse(ctx context.Context, sled SledRef, reqEditors ...RequestEditorFn) (*GetDrainResponse, error)

	// DrainSledWithResponse Move every instance off a sled
	//
	// Cordons the sled, returns the plan, and carries it out in the background. An affinity group whose policy is
	// `fail` moves together. Instances that cannot move are listed with their refusals, and tried again until the
	// drain is cancelled.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/sleds/{sled}/drain (the `DrainSled` operationId).
	DrainSledWithResponse(ctx context.Context, sled SledRef, params *DrainSledParams, reqEditors ...RequestEditorFn) (*DrainSledResponse, error)

	// SendHeartbeatWithBodyWithResponse Report that a sled's agent is alive
	//
	// Sent by `sled-agent`. It is always safe to repeat. A 404 asks the agent to register again, and a 409 says that
	// its sled is expunged.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/sleds/{sled}/heartbeat (the `SendHeartbeat` operationId).
	SendHeartbeatWithBodyWithResponse(ctx context.Context, sled SledRef, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*SendHeartbeatResponse, error)

	// SendHeartbeatWithResponse Report that a sled's agent is alive
	//
	// Sent by `sled-agent`. It is always safe to repeat. A 404 asks the agent to register again, and a 409 says that
	// its sled is expunged.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/sleds/{sled}/heartbeat (the `SendHeartbeat` operationId).
	SendHeartbeatWithResponse(ctx context.Context, sled SledRef, body SendHeartbeatJSONRequestBody, reqEditors ...RequestEditorFn) (*SendHeartbeatResponse, error)

	// ListSledInstancesWithResponse List the instances on a sled, in all projects
	//
	// Includes instances that are moving onto the sled.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/sleds/{sled}/instances (the `ListSledInstances` operationId).
	ListSledInstancesWithResponse(ctx context.Context, sled SledRef, params *ListSledInstancesParams, reqEditors ...RequestEditorFn) (*ListSledInstancesResponse, error)

	// ListTokensWithResponse List tokens
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/tokens (the `ListTokens` operationId).
	ListTokensWithResponse(ctx context.Context, params *ListTokensParams, reqEditors ...RequestEditorFn) (*ListTokensResponse, error)

	// CreateTokenWithBodyWithResponse Create a token
	//
	// The reply holds the secret in `token`. It cannot be read again.
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/tokens (the `CreateToken` operationId).
	CreateTokenWithBodyWithResponse(ctx context.Context, params *CreateTokenParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateTokenResponse, error)

	// CreateTokenWithResponse Create a token
	//
	// The reply holds the secret in `token`. It cannot be read again.
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with POST /v1/tokens (the `CreateToken` operationId).
	CreateTokenWithResponse(ctx context.Context, params *CreateTokenParams, body CreateTokenJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateTokenResponse, error)

	// RevokeTokenWithResponse Revoke a token
	//
	// It stops working at once, on every replica. The last admin token cannot be revoked.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with DELETE /v1/tokens/{token} (the `RevokeToken` operationId).
	RevokeTokenWithResponse(ctx context.Context, token TokenRef, params *RevokeTokenParams, reqEditors ...RequestEditorFn) (*RevokeTokenResponse, error)

	// GetTokenWithResponse Read a token
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/tokens/{token} (the `GetToken` operationId).
	GetTokenWithResponse(ctx context.Context, token TokenRef, reqEditors ...RequestEditorFn) (*GetTokenResponse, error)

	// UpdateTokenWithBodyWithResponse Change a token's description or expiry
	//
	// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/tokens/{token} (the `UpdateToken` operationId).
	UpdateTokenWithBodyWithResponse(ctx context.Context, token TokenRef, params *UpdateTokenParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateTokenResponse, error)

	// UpdateTokenWithResponse Change a token's description or expiry
	//
	// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
	//
	// Corresponds with PATCH /v1/tokens/{token} (the `UpdateToken` operationId).
	UpdateTokenWithResponse(ctx context.Context, token TokenRef, params *UpdateTokenParams, body UpdateTokenJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateTokenResponse, error)

	// ListViolationsWithResponse Which groups and constraints do not hold now?
	//
	// Placement never breaks a required constraint, but a sled can change under a running instance, and a group
	// whose policy is `allow` gives way.
	//
	// Returns a wrapper object for the known response body format(s).
	//
	// Corresponds with GET /v1/violations (the `ListViolations` operationId).
	ListViolationsWithResponse(ctx context.Context, params *ListViolationsParams, reqEditors ...RequestEditorFn) (*ListViolationsResponse, error)
}

type GetHealthResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetHealthResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetHealthResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetHealthResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetHealthResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetHealthResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetMetricsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetMetricsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetMetricsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetMetricsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetMetricsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetMetricsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetOpenAPIResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// YAML200 the response for an HTTP 200 `application/yaml` response
	YAML200 *any
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetYAML200 returns the response for an HTTP 200 `application/yaml` response
func (r GetOpenAPIResponse) GetYAML200() *any {
	return r.YAML200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetOpenAPIResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetOpenAPIResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetOpenAPIResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetOpenAPIResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetOpenAPIResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetReadinessResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetReadinessResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetReadinessResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetReadinessResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetReadinessResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetReadinessResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListAffinityGroupsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListAffinityGroupsResponse) GetJSON200() *GroupPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListAffinityGroupsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListAffinityGroupsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListAffinityGroupsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListAffinityGroupsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListAffinityGroupsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateAffinityGroupResponse) GetJSON201() *GroupReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetAffinityGroupResponse) GetJSON200() *GroupReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateAffinityGroupResponse) GetJSON200() *GroupReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListAffinityGroupMembersResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstancePage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListAffinityGroupMembersResponse) GetJSON200() *InstancePage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListAffinityGroupMembersResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListAffinityGroupMembersResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListAffinityGroupMembersResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListAffinityGroupMembersResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListAffinityGroupMembersResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type RemoveAffinityGroupMemberResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r RemoveAffinityGroupMemberResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r RemoveAffinityGroupMemberResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r RemoveAffinityGroupMemberResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r RemoveAffinityGroupMemberResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r RemoveAffinityGroupMemberResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetAffinityGroupMemberResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetAffinityGroupMemberResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetAffinityGroupMemberResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetAffinityGroupMemberResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetAffinityGroupMemberResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetAffinityGroupMemberResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetAffinityGroupMemberResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type AddAffinityGroupMemberResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r AddAffinityGroupMemberResponse) GetJSON200() *GroupReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r AddAffinityGroupMemberResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r AddAffinityGroupMemberResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r AddAffinityGroupMemberResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r AddAffinityGroupMemberResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r AddAffinityGroupMemberResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListAntiAffinityGroupsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListAntiAffinityGroupsResponse) GetJSON200() *GroupPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListAntiAffinityGroupsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListAntiAffinityGroupsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListAntiAffinityGroupsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListAntiAffinityGroupsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListAntiAffinityGroupsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateAntiAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateAntiAffinityGroupResponse) GetJSON201() *GroupReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateAntiAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateAntiAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateAntiAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateAntiAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateAntiAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteAntiAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteAntiAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteAntiAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteAntiAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteAntiAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteAntiAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetAntiAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetAntiAffinityGroupResponse) GetJSON200() *GroupReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetAntiAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetAntiAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetAntiAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetAntiAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetAntiAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateAntiAffinityGroupResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateAntiAffinityGroupResponse) GetJSON200() *GroupReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateAntiAffinityGroupResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateAntiAffinityGroupResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateAntiAffinityGroupResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateAntiAffinityGroupResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateAntiAffinityGroupResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListAntiAffinityGroupMembersResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstancePage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListAntiAffinityGroupMembersResponse) GetJSON200() *InstancePage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListAntiAffinityGroupMembersResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListAntiAffinityGroupMembersResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListAntiAffinityGroupMembersResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListAntiAffinityGroupMembersResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListAntiAffinityGroupMembersResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type RemoveAntiAffinityGroupMemberResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r RemoveAntiAffinityGroupMemberResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r RemoveAntiAffinityGroupMemberResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r RemoveAntiAffinityGroupMemberResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r RemoveAntiAffinityGroupMemberResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r RemoveAntiAffinityGroupMemberResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetAntiAffinityGroupMemberResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetAntiAffinityGroupMemberResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetAntiAffinityGroupMemberResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetAntiAffinityGroupMemberResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetAntiAffinityGroupMemberResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetAntiAffinityGroupMemberResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetAntiAffinityGroupMemberResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type AddAntiAffinityGroupMemberResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *GroupReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r AddAntiAffinityGroupMemberResponse) GetJSON200() *GroupReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r AddAntiAffinityGroupMemberResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r AddAntiAffinityGroupMemberResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r AddAntiAffinityGroupMemberResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r AddAntiAffinityGroupMemberResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r AddAntiAffinityGroupMemberResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetCapacityResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *Capacity
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetCapacityResponse) GetJSON200() *Capacity {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetCapacityResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetCapacityResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetCapacityResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetCapacityResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetCapacityResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListClusterTemplatesResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ClusterTemplatePage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListClusterTemplatesResponse) GetJSON200() *ClusterTemplatePage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListClusterTemplatesResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListClusterTemplatesResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListClusterTemplatesResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListClusterTemplatesResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListClusterTemplatesResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateClusterTemplateResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *ClusterTemplateReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateClusterTemplateResponse) GetJSON201() *ClusterTemplateReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateClusterTemplateResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateClusterTemplateResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateClusterTemplateResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateClusterTemplateResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateClusterTemplateResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteClusterTemplateResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteClusterTemplateResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteClusterTemplateResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteClusterTemplateResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteClusterTemplateResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteClusterTemplateResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetClusterTemplateResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ClusterTemplateReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetClusterTemplateResponse) GetJSON200() *ClusterTemplateReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetClusterTemplateResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetClusterTemplateResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetClusterTemplateResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetClusterTemplateResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetClusterTemplateResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateClusterTemplateResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ClusterTemplateReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateClusterTemplateResponse) GetJSON200() *ClusterTemplateReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateClusterTemplateResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateClusterTemplateResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateClusterTemplateResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateClusterTemplateResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateClusterTemplateResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListClustersResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ClusterPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListClustersResponse) GetJSON200() *ClusterPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListClustersResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListClustersResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListClustersResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListClustersResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListClustersResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateClusterResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *ClusterReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateClusterResponse) GetJSON201() *ClusterReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateClusterResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateClusterResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateClusterResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateClusterResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateClusterResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteClusterResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteClusterResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteClusterResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteClusterResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteClusterResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteClusterResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetClusterResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ClusterReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetClusterResponse) GetJSON200() *ClusterReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetClusterResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetClusterResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetClusterResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetClusterResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetClusterResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateClusterResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ClusterReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateClusterResponse) GetJSON200() *ClusterReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateClusterResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateClusterResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateClusterResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateClusterResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateClusterResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListEventsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *EventPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListEventsResponse) GetJSON200() *EventPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListEventsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListEventsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListEventsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListEventsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListEventsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetFleetMapResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *FleetMap
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetFleetMapResponse) GetJSON200() *FleetMap {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetFleetMapResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetFleetMapResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetFleetMapResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetFleetMapResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetFleetMapResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListHostClassesResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *HostClassPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListHostClassesResponse) GetJSON200() *HostClassPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListHostClassesResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListHostClassesResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListHostClassesResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListHostClassesResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListHostClassesResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateHostClassResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *HostClassReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateHostClassResponse) GetJSON201() *HostClassReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateHostClassResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateHostClassResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateHostClassResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateHostClassResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateHostClassResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteHostClassResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteHostClassResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteHostClassResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteHostClassResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteHostClassResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteHostClassResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetHostClassResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *HostClassReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetHostClassResponse) GetJSON200() *HostClassReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetHostClassResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetHostClassResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetHostClassResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetHostClassResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetHostClassResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateHostClassResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *HostClassReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateHostClassResponse) GetJSON200() *HostClassReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateHostClassResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateHostClassResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateHostClassResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateHostClassResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateHostClassResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateInstanceBatchResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *InstanceList
	// JSON202 the response for an HTTP 202 `application/json` response
	JSON202 *Accepted
	// ApplicationProblemJSON403 the response for an HTTP 403 `application/problem+json` response
	ApplicationProblemJSON403 *Refused
	// ApplicationProblemJSON409 the response for an HTTP 409 `application/problem+json` response
	ApplicationProblemJSON409 *Refused
	// ApplicationProblemJSON422 the response for an HTTP 422 `application/problem+json` response
	ApplicationProblemJSON422 *Refused
	// ApplicationProblemJSON507 the response for an HTTP 507 `application/problem+json` response
	ApplicationProblemJSON507 *Refused
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateInstanceBatchResponse) GetJSON201() *InstanceList {
	return r.JSON201
}

// GetJSON202 returns the response for an HTTP 202 `application/json` response
func (r CreateInstanceBatchResponse) GetJSON202() *Accepted {
	return r.JSON202
}

// GetApplicationProblemJSON403 returns the response for an HTTP 403 `application/problem+json` response
func (r CreateInstanceBatchResponse) GetApplicationProblemJSON403() *Refused {
	return r.ApplicationProblemJSON403
}

// GetApplicationProblemJSON409 returns the response for an HTTP 409 `application/problem+json` response
func (r CreateInstanceBatchResponse) GetApplicationProblemJSON409() *Refused {
	return r.ApplicationProblemJSON409
}

// GetApplicationProblemJSON422 returns the response for an HTTP 422 `application/problem+json` response
func (r CreateInstanceBatchResponse) GetApplicationProblemJSON422() *Refused {
	return r.ApplicationProblemJSON422
}

// GetApplicationProblemJSON507 returns the response for an HTTP 507 `application/problem+json` response
func (r CreateInstanceBatchResponse) GetApplicationProblemJSON507() *Refused {
	return r.ApplicationProblemJSON507
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateInstanceBatchResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateInstanceBatchResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateInstanceBatchResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateInstanceBatchResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateInstanceBatchResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListInstanceTypesResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceTypePage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListInstanceTypesResponse) GetJSON200() *InstanceTypePage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListInstanceTypesResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListInstanceTypesResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListInstanceTypesResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListInstanceTypesResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListInstanceTypesResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateInstanceTypeResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *InstanceTypeReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateInstanceTypeResponse) GetJSON201() *InstanceTypeReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateInstanceTypeResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateInstanceTypeResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateInstanceTypeResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateInstanceTypeResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateInstanceTypeResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteInstanceTypeResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteInstanceTypeResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteInstanceTypeResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteInstanceTypeResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteInstanceTypeResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteInstanceTypeResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetInstanceTypeResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceTypeReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetInstanceTypeResponse) GetJSON200() *InstanceTypeReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetInstanceTypeResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetInstanceTypeResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetInstanceTypeResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetInstanceTypeResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetInstanceTypeResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateInstanceTypeResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceTypeReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateInstanceTypeResponse) GetJSON200() *InstanceTypeReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateInstanceTypeResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateInstanceTypeResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateInstanceTypeResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateInstanceTypeResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateInstanceTypeResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListInstancesResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstancePage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListInstancesResponse) GetJSON200() *InstancePage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListInstancesResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListInstancesResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListInstancesResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListInstancesResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListInstancesResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *InstanceReply
	// JSON202 the response for an HTTP 202 `application/json` response
	JSON202 *Accepted
	// ApplicationProblemJSON403 the response for an HTTP 403 `application/problem+json` response
	ApplicationProblemJSON403 *Refused
	// ApplicationProblemJSON409 the response for an HTTP 409 `application/problem+json` response
	ApplicationProblemJSON409 *Refused
	// ApplicationProblemJSON422 the response for an HTTP 422 `application/problem+json` response
	ApplicationProblemJSON422 *Refused
	// ApplicationProblemJSON507 the response for an HTTP 507 `application/problem+json` response
	ApplicationProblemJSON507 *Refused
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateInstanceResponse) GetJSON201() *InstanceReply {
	return r.JSON201
}

// GetJSON202 returns the response for an HTTP 202 `application/json` response
func (r CreateInstanceResponse) GetJSON202() *Accepted {
	return r.JSON202
}

// GetApplicationProblemJSON403 returns the response for an HTTP 403 `application/problem+json` response
func (r CreateInstanceResponse) GetApplicationProblemJSON403() *Refused {
	return r.ApplicationProblemJSON403
}

// GetApplicationProblemJSON409 returns the response for an HTTP 409 `application/problem+json` response
func (r CreateInstanceResponse) GetApplicationProblemJSON409() *Refused {
	return r.ApplicationProblemJSON409
}

// GetApplicationProblemJSON422 returns the response for an HTTP 422 `application/problem+json` response
func (r CreateInstanceResponse) GetApplicationProblemJSON422() *Refused {
	return r.ApplicationProblemJSON422
}

// GetApplicationProblemJSON507 returns the response for an HTTP 507 `application/problem+json` response
func (r CreateInstanceResponse) GetApplicationProblemJSON507() *Refused {
	return r.ApplicationProblemJSON507
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetInstanceResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateInstanceResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type MigrateInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// JSON202 the response for an HTTP 202 `application/json` response
	JSON202 *Accepted
	// ApplicationProblemJSON409 the response for an HTTP 409 `application/problem+json` response
	ApplicationProblemJSON409 *Refused
	// ApplicationProblemJSON422 the response for an HTTP 422 `application/problem+json` response
	ApplicationProblemJSON422 *Refused
	// ApplicationProblemJSON507 the response for an HTTP 507 `application/problem+json` response
	ApplicationProblemJSON507 *Refused
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r MigrateInstanceResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetJSON202 returns the response for an HTTP 202 `application/json` response
func (r MigrateInstanceResponse) GetJSON202() *Accepted {
	return r.JSON202
}

// GetApplicationProblemJSON409 returns the response for an HTTP 409 `application/problem+json` response
func (r MigrateInstanceResponse) GetApplicationProblemJSON409() *Refused {
	return r.ApplicationProblemJSON409
}

// GetApplicationProblemJSON422 returns the response for an HTTP 422 `application/problem+json` response
func (r MigrateInstanceResponse) GetApplicationProblemJSON422() *Refused {
	return r.ApplicationProblemJSON422
}

// GetApplicationProblemJSON507 returns the response for an HTTP 507 `application/problem+json` response
func (r MigrateInstanceResponse) GetApplicationProblemJSON507() *Refused {
	return r.ApplicationProblemJSON507
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r MigrateInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r MigrateInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r MigrateInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r MigrateInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r MigrateInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type AbortMigrationResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r AbortMigrationResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r AbortMigrationResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r AbortMigrationResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r AbortMigrationResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r AbortMigrationResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r AbortMigrationResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CompleteMigrationResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r CompleteMigrationResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CompleteMigrationResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CompleteMigrationResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CompleteMigrationResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CompleteMigrationResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CompleteMigrationResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ExplainPlacementResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *Placement
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ExplainPlacementResponse) GetJSON200() *Placement {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ExplainPlacementResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ExplainPlacementResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ExplainPlacementResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ExplainPlacementResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ExplainPlacementResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type StartInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// JSON202 the response for an HTTP 202 `application/json` response
	JSON202 *Accepted
	// ApplicationProblemJSON403 the response for an HTTP 403 `application/problem+json` response
	ApplicationProblemJSON403 *Refused
	// ApplicationProblemJSON409 the response for an HTTP 409 `application/problem+json` response
	ApplicationProblemJSON409 *Refused
	// ApplicationProblemJSON422 the response for an HTTP 422 `application/problem+json` response
	ApplicationProblemJSON422 *Refused
	// ApplicationProblemJSON507 the response for an HTTP 507 `application/problem+json` response
	ApplicationProblemJSON507 *Refused
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r StartInstanceResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetJSON202 returns the response for an HTTP 202 `application/json` response
func (r StartInstanceResponse) GetJSON202() *Accepted {
	return r.JSON202
}

// GetApplicationProblemJSON403 returns the response for an HTTP 403 `application/problem+json` response
func (r StartInstanceResponse) GetApplicationProblemJSON403() *Refused {
	return r.ApplicationProblemJSON403
}

// GetApplicationProblemJSON409 returns the response for an HTTP 409 `application/problem+json` response
func (r StartInstanceResponse) GetApplicationProblemJSON409() *Refused {
	return r.ApplicationProblemJSON409
}

// GetApplicationProblemJSON422 returns the response for an HTTP 422 `application/problem+json` response
func (r StartInstanceResponse) GetApplicationProblemJSON422() *Refused {
	return r.ApplicationProblemJSON422
}

// GetApplicationProblemJSON507 returns the response for an HTTP 507 `application/problem+json` response
func (r StartInstanceResponse) GetApplicationProblemJSON507() *Refused {
	return r.ApplicationProblemJSON507
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r StartInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r StartInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r StartInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r StartInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r StartInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type StopInstanceResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstanceReply
	// JSON202 the response for an HTTP 202 `application/json` response
	JSON202 *Accepted
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r StopInstanceResponse) GetJSON200() *InstanceReply {
	return r.JSON200
}

// GetJSON202 returns the response for an HTTP 202 `application/json` response
func (r StopInstanceResponse) GetJSON202() *Accepted {
	return r.JSON202
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r StopInstanceResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r StopInstanceResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r StopInstanceResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r StopInstanceResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r StopInstanceResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type PreviewPlacementResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *Preview
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r PreviewPlacementResponse) GetJSON200() *Preview {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r PreviewPlacementResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r PreviewPlacementResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r PreviewPlacementResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r PreviewPlacementResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r PreviewPlacementResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListProjectsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ProjectPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListProjectsResponse) GetJSON200() *ProjectPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListProjectsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListProjectsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListProjectsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListProjectsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListProjectsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateProjectResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *ProjectReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateProjectResponse) GetJSON201() *ProjectReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateProjectResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateProjectResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateProjectResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateProjectResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateProjectResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteProjectResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteProjectResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteProjectResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteProjectResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteProjectResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteProjectResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetProjectResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ProjectReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetProjectResponse) GetJSON200() *ProjectReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetProjectResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetProjectResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetProjectResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetProjectResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetProjectResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateProjectResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ProjectReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateProjectResponse) GetJSON200() *ProjectReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateProjectResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateProjectResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateProjectResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateProjectResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateProjectResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListRisksResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *RiskPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListRisksResponse) GetJSON200() *RiskPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListRisksResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListRisksResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListRisksResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListRisksResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListRisksResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type PlanRoomResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *RoomPlan
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r PlanRoomResponse) GetJSON200() *RoomPlan {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r PlanRoomResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r PlanRoomResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r PlanRoomResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r PlanRoomResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r PlanRoomResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListSagasResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *SagaPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListSagasResponse) GetJSON200() *SagaPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListSagasResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListSagasResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListSagasResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListSagasResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListSagasResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetSagaResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *Saga
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetSagaResponse) GetJSON200() *Saga {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetSagaResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetSagaResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetSagaResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetSagaResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetSagaResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListSledsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *SledPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListSledsResponse) GetJSON200() *SledPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListSledsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListSledsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListSledsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListSledsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListSledsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DeleteSledResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DeleteSledResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DeleteSledResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DeleteSledResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DeleteSledResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DeleteSledResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetSledResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *SledReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetSledResponse) GetJSON200() *SledReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetSledResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetSledResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetSledResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetSledResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetSledResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateSledResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *SledReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateSledResponse) GetJSON200() *SledReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateSledResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateSledResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateSledResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateSledResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateSledResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type RegisterSledResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *SledReply
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *SledReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r RegisterSledResponse) GetJSON200() *SledReply {
	return r.JSON200
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r RegisterSledResponse) GetJSON201() *SledReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r RegisterSledResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r RegisterSledResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r RegisterSledResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r RegisterSledResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r RegisterSledResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CancelDrainResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CancelDrainResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CancelDrainResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CancelDrainResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CancelDrainResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CancelDrainResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetDrainResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *DrainReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetDrainResponse) GetJSON200() *DrainReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetDrainResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetDrainResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetDrainResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetDrainResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetDrainResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type DrainSledResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *DrainReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r DrainSledResponse) GetJSON200() *DrainReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r DrainSledResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r DrainSledResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r DrainSledResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r DrainSledResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r DrainSledResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type SendHeartbeatResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *HeartbeatReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r SendHeartbeatResponse) GetJSON200() *HeartbeatReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r SendHeartbeatResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r SendHeartbeatResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r SendHeartbeatResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r SendHeartbeatResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r SendHeartbeatResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListSledInstancesResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *InstancePage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListSledInstancesResponse) GetJSON200() *InstancePage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListSledInstancesResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListSledInstancesResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListSledInstancesResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListSledInstancesResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListSledInstancesResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListTokensResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *TokenPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListTokensResponse) GetJSON200() *TokenPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListTokensResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListTokensResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListTokensResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListTokensResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListTokensResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type CreateTokenResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON201 the response for an HTTP 201 `application/json` response
	JSON201 *TokenReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON201 returns the response for an HTTP 201 `application/json` response
func (r CreateTokenResponse) GetJSON201() *TokenReply {
	return r.JSON201
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r CreateTokenResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r CreateTokenResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r CreateTokenResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r CreateTokenResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r CreateTokenResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type RevokeTokenResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r RevokeTokenResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r RevokeTokenResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r RevokeTokenResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r RevokeTokenResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r RevokeTokenResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type GetTokenResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *TokenReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r GetTokenResponse) GetJSON200() *TokenReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r GetTokenResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r GetTokenResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r GetTokenResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r GetTokenResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r GetTokenResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type UpdateTokenResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *TokenReply
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r UpdateTokenResponse) GetJSON200() *TokenReply {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r UpdateTokenResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r UpdateTokenResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r UpdateTokenResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r UpdateTokenResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r UpdateTokenResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

type ListViolationsResponse struct {
	Body         []byte
	HTTPResponse *http.Response
	// JSON200 the response for an HTTP 200 `application/json` response
	JSON200 *ViolationPage
	// ApplicationProblemJSONDefault the response for an HTTP default `application/problem+json` response
	ApplicationProblemJSONDefault *Failed
}

// GetJSON200 returns the response for an HTTP 200 `application/json` response
func (r ListViolationsResponse) GetJSON200() *ViolationPage {
	return r.JSON200
}

// GetApplicationProblemJSONDefault returns the response for an HTTP default `application/problem+json` response
func (r ListViolationsResponse) GetApplicationProblemJSONDefault() *Failed {
	return r.ApplicationProblemJSONDefault
}

// GetBody returns the raw response body bytes
func (r ListViolationsResponse) GetBody() []byte {
	return r.Body
}

// Status returns HTTPResponse.Status
func (r ListViolationsResponse) Status() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Status
	}
	return http.StatusText(0)
}

// StatusCode returns HTTPResponse.StatusCode
func (r ListViolationsResponse) StatusCode() int {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.StatusCode
	}
	return 0
}

// ContentType is a convenience method to retrieve the Content-Type value from the HTTP response headers
func (r ListViolationsResponse) ContentType() string {
	if r.HTTPResponse != nil {
		return r.HTTPResponse.Header.Get("Content-Type")
	}
	return ""
}

// GetHealthWithResponse Check that the process is alive
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /healthz (the `GetHealth` operationId).
func (c *ClientWithResponses) GetHealthWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetHealthResponse, error) {
	rsp, err := c.GetHealth(ctx, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetHealthResponse(rsp)
}

// GetMetricsWithResponse Read the Prometheus metrics
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /metrics (the `GetMetrics` operationId).
func (c *ClientWithResponses) GetMetricsWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetMetricsResponse, error) {
	rsp, err := c.GetMetrics(ctx, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetMetricsResponse(rsp)
}

// GetOpenAPIWithResponse Read this document
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /openapi.yaml (the `GetOpenAPI` operationId).
func (c *ClientWithResponses) GetOpenAPIWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetOpenAPIResponse, error) {
	rsp, err := c.GetOpenAPI(ctx, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetOpenAPIResponse(rsp)
}

// GetReadinessWithResponse Check that this replica can serve
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /readyz (the `GetReadiness` operationId).
func (c *ClientWithResponses) GetReadinessWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetReadinessResponse, error) {
	rsp, err := c.GetReadiness(ctx, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetReadinessResponse(rsp)
}

// ListAffinityGroupsWithResponse List affinity groups
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/affinity-groups (the `ListAffinityGroups` operationId).
func (c *ClientWithResponses) ListAffinityGroupsWithResponse(ctx context.Context, params *ListAffinityGroupsParams, reqEditors ...RequestEditorFn) (*ListAffinityGroupsResponse, error) {
	rsp, err := c.ListAffinityGroups(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListAffinityGroupsResponse(rsp)
}

// CreateAffinityGroupWithBodyWithResponse Create an affinity group
//
// Members of an affinity group start on the same sled, or in the same rack or zone, as the members that are
// already running.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/affinity-groups (the `CreateAffinityGroup` operationId).
func (c *ClientWithResponses) CreateAffinityGroupWithBodyWithResponse(ctx context.Context, params *CreateAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateAffinityGroupResponse, error) {
	rsp, err := c.CreateAffinityGroupWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateAffinityGroupResponse(rsp)
}

// CreateAffinityGroupWithResponse Create an affinity group
//
// Members of an affinity group start on the same sled, or in the same rack or zone, as the members that are
// already running.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/affinity-groups (the `CreateAffinityGroup` operationId).
func (c *ClientWithResponses) CreateAffinityGroupWithResponse(ctx context.Context, params *CreateAffinityGroupParams, body CreateAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateAffinityGroupResponse, error) {
	rsp, err := c.CreateAffinityGroup(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateAffinityGroupResponse(rsp)
}

// DeleteAffinityGroupWithResponse Delete an affinity group
//
// Its members stay where they are.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/affinity-groups/{group} (the `DeleteAffinityGroup` operationId).
func (c *ClientWithResponses) DeleteAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *DeleteAffinityGroupParams, reqEditors ...RequestEditorFn) (*DeleteAffinityGroupResponse, error) {
	rsp, err := c.DeleteAffinityGroup(ctx, group, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteAffinityGroupResponse(rsp)
}

// GetAffinityGroupWithResponse Read an affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/affinity-groups/{group} (the `GetAffinityGroup` operationId).
func (c *ClientWithResponses) GetAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *GetAffinityGroupParams, reqEditors ...RequestEditorFn) (*GetAffinityGroupResponse, error) {
	rsp, err := c.GetAffinityGroup(ctx, group, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetAffinityGroupResponse(rsp)
}

// UpdateAffinityGroupWithBodyWithResponse Change an affinity group
//
// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/affinity-groups/{group} (the `UpdateAffinityGroup` operationId).
func (c *ClientWithResponses) UpdateAffinityGroupWithBodyWithResponse(ctx context.Context, group GroupRef, params *UpdateAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateAffinityGroupResponse, error) {
	rsp, err := c.UpdateAffinityGroupWithBody(ctx, group, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateAffinityGroupResponse(rsp)
}

// UpdateAffinityGroupWithResponse Change an affinity group
//
// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/affinity-groups/{group} (the `UpdateAffinityGroup` operationId).
func (c *ClientWithResponses) UpdateAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *UpdateAffinityGroupParams, body UpdateAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateAffinityGroupResponse, error) {
	rsp, err := c.UpdateAffinityGroup(ctx, group, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateAffinityGroupResponse(rsp)
}

// ListAffinityGroupMembersWithResponse List the members of an affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/affinity-groups/{group}/members (the `ListAffinityGroupMembers` operationId).
func (c *ClientWithResponses) ListAffinityGroupMembersWithResponse(ctx context.Context, group GroupRef, params *ListAffinityGroupMembersParams, reqEditors ...RequestEditorFn) (*ListAffinityGroupMembersResponse, error) {
	rsp, err := c.ListAffinityGroupMembers(ctx, group, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListAffinityGroupMembersResponse(rsp)
}

// RemoveAffinityGroupMemberWithResponse Take an instance out of an affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/affinity-groups/{group}/members/{instance} (the `RemoveAffinityGroupMember` operationId).
func (c *ClientWithResponses) RemoveAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *RemoveAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*RemoveAffinityGroupMemberResponse, error) {
	rsp, err := c.RemoveAffinityGroupMember(ctx, group, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseRemoveAffinityGroupMemberResponse(rsp)
}

// GetAffinityGroupMemberWithResponse Read a member of an affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/affinity-groups/{group}/members/{instance} (the `GetAffinityGroupMember` operationId).
func (c *ClientWithResponses) GetAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *GetAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*GetAffinityGroupMemberResponse, error) {
	rsp, err := c.GetAffinityGroupMember(ctx, group, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetAffinityGroupMemberResponse(rsp)
}

// AddAffinityGroupMemberWithResponse Add an instance to an affinity group
//
// A stopped instance can always join, and the rule applies from its next start. Joining never moves an instance,
// so a running one gets a 409 if its present sled would break a group whose policy is `fail`.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with PUT /v1/affinity-groups/{group}/members/{instance} (the `AddAffinityGroupMember` operationId).
func (c *ClientWithResponses) AddAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *AddAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*AddAffinityGroupMemberResponse, error) {
	rsp, err := c.AddAffinityGroupMember(ctx, group, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseAddAffinityGroupMemberResponse(rsp)
}

// ListAntiAffinityGroupsWithResponse List anti-affinity groups
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/anti-affinity-groups (the `ListAntiAffinityGroups` operationId).
func (c *ClientWithResponses) ListAntiAffinityGroupsWithResponse(ctx context.Context, params *ListAntiAffinityGroupsParams, reqEditors ...RequestEditorFn) (*ListAntiAffinityGroupsResponse, error) {
	rsp, err := c.ListAntiAffinityGroups(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListAntiAffinityGroupsResponse(rsp)
}

// CreateAntiAffinityGroupWithBodyWithResponse Create an anti-affinity group
//
// Members of an anti-affinity group start on different sleds, or in different racks or zones.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/anti-affinity-groups (the `CreateAntiAffinityGroup` operationId).
func (c *ClientWithResponses) CreateAntiAffinityGroupWithBodyWithResponse(ctx context.Context, params *CreateAntiAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateAntiAffinityGroupResponse, error) {
	rsp, err := c.CreateAntiAffinityGroupWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateAntiAffinityGroupResponse(rsp)
}

// CreateAntiAffinityGroupWithResponse Create an anti-affinity group
//
// Members of an anti-affinity group start on different sleds, or in different racks or zones.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/anti-affinity-groups (the `CreateAntiAffinityGroup` operationId).
func (c *ClientWithResponses) CreateAntiAffinityGroupWithResponse(ctx context.Context, params *CreateAntiAffinityGroupParams, body CreateAntiAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateAntiAffinityGroupResponse, error) {
	rsp, err := c.CreateAntiAffinityGroup(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateAntiAffinityGroupResponse(rsp)
}

// DeleteAntiAffinityGroupWithResponse Delete an anti-affinity group
//
// Its members stay where they are.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/anti-affinity-groups/{group} (the `DeleteAntiAffinityGroup` operationId).
func (c *ClientWithResponses) DeleteAntiAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *DeleteAntiAffinityGroupParams, reqEditors ...RequestEditorFn) (*DeleteAntiAffinityGroupResponse, error) {
	rsp, err := c.DeleteAntiAffinityGroup(ctx, group, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteAntiAffinityGroupResponse(rsp)
}

// GetAntiAffinityGroupWithResponse Read an anti-affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/anti-affinity-groups/{group} (the `GetAntiAffinityGroup` operationId).
func (c *ClientWithResponses) GetAntiAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *GetAntiAffinityGroupParams, reqEditors ...RequestEditorFn) (*GetAntiAffinityGroupResponse, error) {
	rsp, err := c.GetAntiAffinityGroup(ctx, group, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetAntiAffinityGroupResponse(rsp)
}

// UpdateAntiAffinityGroupWithBodyWithResponse Change an anti-affinity group
//
// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/anti-affinity-groups/{group} (the `UpdateAntiAffinityGroup` operationId).
func (c *ClientWithResponses) UpdateAntiAffinityGroupWithBodyWithResponse(ctx context.Context, group GroupRef, params *UpdateAntiAffinityGroupParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateAntiAffinityGroupResponse, error) {
	rsp, err := c.UpdateAntiAffinityGroupWithBody(ctx, group, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateAntiAffinityGroupResponse(rsp)
}

// UpdateAntiAffinityGroupWithResponse Change an anti-affinity group
//
// Nothing is moved. A change that would leave running members breaking a group whose policy is `fail` is a 409.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/anti-affinity-groups/{group} (the `UpdateAntiAffinityGroup` operationId).
func (c *ClientWithResponses) UpdateAntiAffinityGroupWithResponse(ctx context.Context, group GroupRef, params *UpdateAntiAffinityGroupParams, body UpdateAntiAffinityGroupJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateAntiAffinityGroupResponse, error) {
	rsp, err := c.UpdateAntiAffinityGroup(ctx, group, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateAntiAffinityGroupResponse(rsp)
}

// ListAntiAffinityGroupMembersWithResponse List the members of an anti-affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/anti-affinity-groups/{group}/members (the `ListAntiAffinityGroupMembers` operationId).
func (c *ClientWithResponses) ListAntiAffinityGroupMembersWithResponse(ctx context.Context, group GroupRef, params *ListAntiAffinityGroupMembersParams, reqEditors ...RequestEditorFn) (*ListAntiAffinityGroupMembersResponse, error) {
	rsp, err := c.ListAntiAffinityGroupMembers(ctx, group, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListAntiAffinityGroupMembersResponse(rsp)
}

// RemoveAntiAffinityGroupMemberWithResponse Take an instance out of an anti-affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/anti-affinity-groups/{group}/members/{instance} (the `RemoveAntiAffinityGroupMember` operationId).
func (c *ClientWithResponses) RemoveAntiAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *RemoveAntiAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*RemoveAntiAffinityGroupMemberResponse, error) {
	rsp, err := c.RemoveAntiAffinityGroupMember(ctx, group, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseRemoveAntiAffinityGroupMemberResponse(rsp)
}

// GetAntiAffinityGroupMemberWithResponse Read a member of an anti-affinity group
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/anti-affinity-groups/{group}/members/{instance} (the `GetAntiAffinityGroupMember` operationId).
func (c *ClientWithResponses) GetAntiAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *GetAntiAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*GetAntiAffinityGroupMemberResponse, error) {
	rsp, err := c.GetAntiAffinityGroupMember(ctx, group, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetAntiAffinityGroupMemberResponse(rsp)
}

// AddAntiAffinityGroupMemberWithResponse Add an instance to an anti-affinity group
//
// A stopped instance can always join, and the rule applies from its next start. Joining never moves an instance,
// so a running one gets a 409 if its present sled would break a group whose policy is `fail`.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with PUT /v1/anti-affinity-groups/{group}/members/{instance} (the `AddAntiAffinityGroupMember` operationId).
func (c *ClientWithResponses) AddAntiAffinityGroupMemberWithResponse(ctx context.Context, group GroupRef, instance InstanceRef, params *AddAntiAffinityGroupMemberParams, reqEditors ...RequestEditorFn) (*AddAntiAffinityGroupMemberResponse, error) {
	rsp, err := c.AddAntiAffinityGroupMember(ctx, group, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseAddAntiAffinityGroupMemberResponse(rsp)
}

// GetCapacityWithResponse How much is there, and how many more would fit?
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/capacity (the `GetCapacity` operationId).
func (c *ClientWithResponses) GetCapacityWithResponse(ctx context.Context, params *GetCapacityParams, reqEditors ...RequestEditorFn) (*GetCapacityResponse, error) {
	rsp, err := c.GetCapacity(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetCapacityResponse(rsp)
}

// ListClusterTemplatesWithResponse List cluster templates
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/cluster-templates (the `ListClusterTemplates` operationId).
func (c *ClientWithResponses) ListClusterTemplatesWithResponse(ctx context.Context, params *ListClusterTemplatesParams, reqEditors ...RequestEditorFn) (*ListClusterTemplatesResponse, error) {
	rsp, err := c.ListClusterTemplates(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListClusterTemplatesResponse(rsp)
}

// CreateClusterTemplateWithBodyWithResponse Create a cluster template
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/cluster-templates (the `CreateClusterTemplate` operationId).
func (c *ClientWithResponses) CreateClusterTemplateWithBodyWithResponse(ctx context.Context, params *CreateClusterTemplateParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateClusterTemplateResponse, error) {
	rsp, err := c.CreateClusterTemplateWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateClusterTemplateResponse(rsp)
}

// CreateClusterTemplateWithResponse Create a cluster template
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/cluster-templates (the `CreateClusterTemplate` operationId).
func (c *ClientWithResponses) CreateClusterTemplateWithResponse(ctx context.Context, params *CreateClusterTemplateParams, body CreateClusterTemplateJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateClusterTemplateResponse, error) {
	rsp, err := c.CreateClusterTemplate(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateClusterTemplateResponse(rsp)
}

// DeleteClusterTemplateWithResponse Delete a cluster template
//
// Existing clusters keep what they copied.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/cluster-templates/{template} (the `DeleteClusterTemplate` operationId).
func (c *ClientWithResponses) DeleteClusterTemplateWithResponse(ctx context.Context, template ClusterTemplateRef, params *DeleteClusterTemplateParams, reqEditors ...RequestEditorFn) (*DeleteClusterTemplateResponse, error) {
	rsp, err := c.DeleteClusterTemplate(ctx, template, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteClusterTemplateResponse(rsp)
}

// GetClusterTemplateWithResponse Read a cluster template
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/cluster-templates/{template} (the `GetClusterTemplate` operationId).
func (c *ClientWithResponses) GetClusterTemplateWithResponse(ctx context.Context, template ClusterTemplateRef, reqEditors ...RequestEditorFn) (*GetClusterTemplateResponse, error) {
	rsp, err := c.GetClusterTemplate(ctx, template, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetClusterTemplateResponse(rsp)
}

// UpdateClusterTemplateWithBodyWithResponse Change a cluster template
//
// Existing clusters keep what they copied.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/cluster-templates/{template} (the `UpdateClusterTemplate` operationId).
func (c *ClientWithResponses) UpdateClusterTemplateWithBodyWithResponse(ctx context.Context, template ClusterTemplateRef, params *UpdateClusterTemplateParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateClusterTemplateResponse, error) {
	rsp, err := c.UpdateClusterTemplateWithBody(ctx, template, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateClusterTemplateResponse(rsp)
}

// UpdateClusterTemplateWithResponse Change a cluster template
//
// Existing clusters keep what they copied.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/cluster-templates/{template} (the `UpdateClusterTemplate` operationId).
func (c *ClientWithResponses) UpdateClusterTemplateWithResponse(ctx context.Context, template ClusterTemplateRef, params *UpdateClusterTemplateParams, body UpdateClusterTemplateJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateClusterTemplateResponse, error) {
	rsp, err := c.UpdateClusterTemplate(ctx, template, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateClusterTemplateResponse(rsp)
}

// ListClustersWithResponse List clusters
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/clusters (the `ListClusters` operationId).
func (c *ClientWithResponses) ListClustersWithResponse(ctx context.Context, params *ListClustersParams, reqEditors ...RequestEditorFn) (*ListClustersResponse, error) {
	rsp, err := c.ListClusters(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListClustersResponse(rsp)
}

// CreateClusterWithBodyWithResponse Create a cluster
//
// The cluster gets every node set of its template. You may give other sizes and spreads. Its first nodes are
// placed all at once or not at all: until they fit, it is `pending` and `status.refusal` says why. With `wait`,
// the reply comes when it is no longer pending or the time is up.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/clusters (the `CreateCluster` operationId).
func (c *ClientWithResponses) CreateClusterWithBodyWithResponse(ctx context.Context, params *CreateClusterParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateClusterResponse, error) {
	rsp, err := c.CreateClusterWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateClusterResponse(rsp)
}

// CreateClusterWithResponse Create a cluster
//
// The cluster gets every node set of its template. You may give other sizes and spreads. Its first nodes are
// placed all at once or not at all: until they fit, it is `pending` and `status.refusal` says why. With `wait`,
// the reply comes when it is no longer pending or the time is up.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/clusters (the `CreateCluster` operationId).
func (c *ClientWithResponses) CreateClusterWithResponse(ctx context.Context, params *CreateClusterParams, body CreateClusterJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateClusterResponse, error) {
	rsp, err := c.CreateCluster(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateClusterResponse(rsp)
}

// DeleteClusterWithResponse Delete a cluster
//
// Its nodes are stopped and deleted. The cluster is `deleting` until the last is gone.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/clusters/{cluster} (the `DeleteCluster` operationId).
func (c *ClientWithResponses) DeleteClusterWithResponse(ctx context.Context, cluster ClusterRef, params *DeleteClusterParams, reqEditors ...RequestEditorFn) (*DeleteClusterResponse, error) {
	rsp, err := c.DeleteCluster(ctx, cluster, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteClusterResponse(rsp)
}

// GetClusterWithResponse Read a cluster
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/clusters/{cluster} (the `GetCluster` operationId).
func (c *ClientWithResponses) GetClusterWithResponse(ctx context.Context, cluster ClusterRef, params *GetClusterParams, reqEditors ...RequestEditorFn) (*GetClusterResponse, error) {
	rsp, err := c.GetCluster(ctx, cluster, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetClusterResponse(rsp)
}

// UpdateClusterWithBodyWithResponse Change a cluster
//
// Only the description and the sizes can change, as in `?update_mask=spec.node_sets.gpu.size`. A size that is
// masked but absent is a 400. Lack of room is not an error here: the set grows as far as it can, and the
// `degraded` condition says why it went no further. Shrinking stops nodes at once, also on sleds with no agent.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/clusters/{cluster} (the `UpdateCluster` operationId).
func (c *ClientWithResponses) UpdateClusterWithBodyWithResponse(ctx context.Context, cluster ClusterRef, params *UpdateClusterParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateClusterResponse, error) {
	rsp, err := c.UpdateClusterWithBody(ctx, cluster, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateClusterResponse(rsp)
}

// UpdateClusterWithResponse Change a cluster
//
// Only the description and the sizes can change, as in `?update_mask=spec.node_sets.gpu.size`. A size that is
// masked but absent is a 400. Lack of room is not an error here: the set grows as far as it can, and the
// `degraded` condition says why it went no further. Shrinking stops nodes at once, also on sleds with no agent.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/clusters/{cluster} (the `UpdateCluster` operationId).
func (c *ClientWithResponses) UpdateClusterWithResponse(ctx context.Context, cluster ClusterRef, params *UpdateClusterParams, body UpdateClusterJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateClusterResponse, error) {
	rsp, err := c.UpdateCluster(ctx, cluster, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateClusterResponse(rsp)
}

// ListEventsWithResponse Page through what happened, or stream it
//
// Events come in the order of their ids, and none ever appears behind one that you have read. To follow them,
// pass the last id that you saw as `after`. If events after it have passed their retention, the reply is a 410.
//
// With `Accept: text/event-stream` the reply is a stream of server-sent events, each with its `id` and the event
// as `data`, which resumes from `Last-Event-ID`.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/events (the `ListEvents` operationId).
func (c *ClientWithResponses) ListEventsWithResponse(ctx context.Context, params *ListEventsParams, reqEditors ...RequestEditorFn) (*ListEventsResponse, error) {
	rsp, err := c.ListEvents(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListEventsResponse(rsp)
}

// GetFleetMapWithResponse Read the place and use of every sled at once
//
// A compact summary for drawing the fleet.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/fleet-map (the `GetFleetMap` operationId).
func (c *ClientWithResponses) GetFleetMapWithResponse(ctx context.Context, reqEditors ...RequestEditorFn) (*GetFleetMapResponse, error) {
	rsp, err := c.GetFleetMap(ctx, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetFleetMapResponse(rsp)
}

// ListHostClassesWithResponse List host classes
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/host-classes (the `ListHostClasses` operationId).
func (c *ClientWithResponses) ListHostClassesWithResponse(ctx context.Context, params *ListHostClassesParams, reqEditors ...RequestEditorFn) (*ListHostClassesResponse, error) {
	rsp, err := c.ListHostClasses(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListHostClassesResponse(rsp)
}

// CreateHostClassWithBodyWithResponse Create a host class
//
// Sleds say which class they are of in `host_class`.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/host-classes (the `CreateHostClass` operationId).
func (c *ClientWithResponses) CreateHostClassWithBodyWithResponse(ctx context.Context, params *CreateHostClassParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateHostClassResponse, error) {
	rsp, err := c.CreateHostClassWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateHostClassResponse(rsp)
}

// CreateHostClassWithResponse Create a host class
//
// Sleds say which class they are of in `host_class`.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/host-classes (the `CreateHostClass` operationId).
func (c *ClientWithResponses) CreateHostClassWithResponse(ctx context.Context, params *CreateHostClassParams, body CreateHostClassJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateHostClassResponse, error) {
	rsp, err := c.CreateHostClass(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateHostClassResponse(rsp)
}

// DeleteHostClassWithResponse Delete a host class
//
// No template or cluster may use it.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/host-classes/{class} (the `DeleteHostClass` operationId).
func (c *ClientWithResponses) DeleteHostClassWithResponse(ctx context.Context, class HostClassRef, params *DeleteHostClassParams, reqEditors ...RequestEditorFn) (*DeleteHostClassResponse, error) {
	rsp, err := c.DeleteHostClass(ctx, class, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteHostClassResponse(rsp)
}

// GetHostClassWithResponse Read a host class
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/host-classes/{class} (the `GetHostClass` operationId).
func (c *ClientWithResponses) GetHostClassWithResponse(ctx context.Context, class HostClassRef, reqEditors ...RequestEditorFn) (*GetHostClassResponse, error) {
	rsp, err := c.GetHostClass(ctx, class, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetHostClassResponse(rsp)
}

// UpdateHostClassWithBodyWithResponse Change a host class
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/host-classes/{class} (the `UpdateHostClass` operationId).
func (c *ClientWithResponses) UpdateHostClassWithBodyWithResponse(ctx context.Context, class HostClassRef, params *UpdateHostClassParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateHostClassResponse, error) {
	rsp, err := c.UpdateHostClassWithBody(ctx, class, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateHostClassResponse(rsp)
}

// UpdateHostClassWithResponse Change a host class
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/host-classes/{class} (the `UpdateHostClass` operationId).
func (c *ClientWithResponses) UpdateHostClassWithResponse(ctx context.Context, class HostClassRef, params *UpdateHostClassParams, body UpdateHostClassJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateHostClassResponse, error) {
	rsp, err := c.UpdateHostClass(ctx, class, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateHostClassResponse(rsp)
}

// CreateInstanceBatchWithBodyWithResponse Create and start many instances, all or none
//
// Up to 1,000 instances, of any sizes and groups, are reserved in one transaction. Their order does not change
// whether they fit. If they cannot all be placed nothing is created, and `batch` in the refusal says which one
// did not fit and whether any arrangement could exist. The body may be up to 8 MiB.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instance-batches (the `CreateInstanceBatch` operationId).
func (c *ClientWithResponses) CreateInstanceBatchWithBodyWithResponse(ctx context.Context, params *CreateInstanceBatchParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateInstanceBatchResponse, error) {
	rsp, err := c.CreateInstanceBatchWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateInstanceBatchResponse(rsp)
}

// CreateInstanceBatchWithResponse Create and start many instances, all or none
//
// Up to 1,000 instances, of any sizes and groups, are reserved in one transaction. Their order does not change
// whether they fit. If they cannot all be placed nothing is created, and `batch` in the refusal says which one
// did not fit and whether any arrangement could exist. The body may be up to 8 MiB.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instance-batches (the `CreateInstanceBatch` operationId).
func (c *ClientWithResponses) CreateInstanceBatchWithResponse(ctx context.Context, params *CreateInstanceBatchParams, body CreateInstanceBatchJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateInstanceBatchResponse, error) {
	rsp, err := c.CreateInstanceBatch(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateInstanceBatchResponse(rsp)
}

// ListInstanceTypesWithResponse List instance types
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/instance-types (the `ListInstanceTypes` operationId).
func (c *ClientWithResponses) ListInstanceTypesWithResponse(ctx context.Context, params *ListInstanceTypesParams, reqEditors ...RequestEditorFn) (*ListInstanceTypesResponse, error) {
	rsp, err := c.ListInstanceTypes(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListInstanceTypesResponse(rsp)
}

// CreateInstanceTypeWithBodyWithResponse Create an instance type
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instance-types (the `CreateInstanceType` operationId).
func (c *ClientWithResponses) CreateInstanceTypeWithBodyWithResponse(ctx context.Context, params *CreateInstanceTypeParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateInstanceTypeResponse, error) {
	rsp, err := c.CreateInstanceTypeWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateInstanceTypeResponse(rsp)
}

// CreateInstanceTypeWithResponse Create an instance type
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instance-types (the `CreateInstanceType` operationId).
func (c *ClientWithResponses) CreateInstanceTypeWithResponse(ctx context.Context, params *CreateInstanceTypeParams, body CreateInstanceTypeJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateInstanceTypeResponse, error) {
	rsp, err := c.CreateInstanceType(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateInstanceTypeResponse(rsp)
}

// DeleteInstanceTypeWithResponse Delete an instance type
//
// Existing instances keep what they copied.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/instance-types/{type} (the `DeleteInstanceType` operationId).
func (c *ClientWithResponses) DeleteInstanceTypeWithResponse(ctx context.Context, pType InstanceTypeRef, params *DeleteInstanceTypeParams, reqEditors ...RequestEditorFn) (*DeleteInstanceTypeResponse, error) {
	rsp, err := c.DeleteInstanceType(ctx, pType, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteInstanceTypeResponse(rsp)
}

// GetInstanceTypeWithResponse Read an instance type
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/instance-types/{type} (the `GetInstanceType` operationId).
func (c *ClientWithResponses) GetInstanceTypeWithResponse(ctx context.Context, pType InstanceTypeRef, reqEditors ...RequestEditorFn) (*GetInstanceTypeResponse, error) {
	rsp, err := c.GetInstanceType(ctx, pType, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetInstanceTypeResponse(rsp)
}

// UpdateInstanceTypeWithBodyWithResponse Change an instance type
//
// Existing instances keep what they copied.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/instance-types/{type} (the `UpdateInstanceType` operationId).
func (c *ClientWithResponses) UpdateInstanceTypeWithBodyWithResponse(ctx context.Context, pType InstanceTypeRef, params *UpdateInstanceTypeParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateInstanceTypeResponse, error) {
	rsp, err := c.UpdateInstanceTypeWithBody(ctx, pType, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateInstanceTypeResponse(rsp)
}

// UpdateInstanceTypeWithResponse Change an instance type
//
// Existing instances keep what they copied.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/instance-types/{type} (the `UpdateInstanceType` operationId).
func (c *ClientWithResponses) UpdateInstanceTypeWithResponse(ctx context.Context, pType InstanceTypeRef, params *UpdateInstanceTypeParams, body UpdateInstanceTypeJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateInstanceTypeResponse, error) {
	rsp, err := c.UpdateInstanceType(ctx, pType, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateInstanceTypeResponse(rsp)
}

// ListInstancesWithResponse List instances
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/instances (the `ListInstances` operationId).
func (c *ClientWithResponses) ListInstancesWithResponse(ctx context.Context, params *ListInstancesParams, reqEditors ...RequestEditorFn) (*ListInstancesResponse, error) {
	rsp, err := c.ListInstances(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListInstancesResponse(rsp)
}

// CreateInstanceWithBodyWithResponse Create an instance, and optionally start it
//
// With `"start": true` the instance is created only if it starts: a start that is refused or rolled back creates
// nothing, so you can send the same request again.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances (the `CreateInstance` operationId).
func (c *ClientWithResponses) CreateInstanceWithBodyWithResponse(ctx context.Context, params *CreateInstanceParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateInstanceResponse, error) {
	rsp, err := c.CreateInstanceWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateInstanceResponse(rsp)
}

// CreateInstanceWithResponse Create an instance, and optionally start it
//
// With `"start": true` the instance is created only if it starts: a start that is refused or rolled back creates
// nothing, so you can send the same request again.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances (the `CreateInstance` operationId).
func (c *ClientWithResponses) CreateInstanceWithResponse(ctx context.Context, params *CreateInstanceParams, body CreateInstanceJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateInstanceResponse, error) {
	rsp, err := c.CreateInstance(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateInstanceResponse(rsp)
}

// DeleteInstanceWithResponse Delete an instance
//
// The instance must be `stopped` or `failed`.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/instances/{instance} (the `DeleteInstance` operationId).
func (c *ClientWithResponses) DeleteInstanceWithResponse(ctx context.Context, instance InstanceRef, params *DeleteInstanceParams, reqEditors ...RequestEditorFn) (*DeleteInstanceResponse, error) {
	rsp, err := c.DeleteInstance(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteInstanceResponse(rsp)
}

// GetInstanceWithResponse Read an instance
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/instances/{instance} (the `GetInstance` operationId).
func (c *ClientWithResponses) GetInstanceWithResponse(ctx context.Context, instance InstanceRef, params *GetInstanceParams, reqEditors ...RequestEditorFn) (*GetInstanceResponse, error) {
	rsp, err := c.GetInstance(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetInstanceResponse(rsp)
}

// UpdateInstanceWithBodyWithResponse Change or resize an instance
//
// `description` and `auto_restart` can change at any time. Everything else needs the instance to be `stopped` or
// `failed`, and applies from its next start. Setting `instance_type` replaces the instance's size and hardware
// fields with that type's. Groups are joined and left through their `members` routes.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/instances/{instance} (the `UpdateInstance` operationId).
func (c *ClientWithResponses) UpdateInstanceWithBodyWithResponse(ctx context.Context, instance InstanceRef, params *UpdateInstanceParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateInstanceResponse, error) {
	rsp, err := c.UpdateInstanceWithBody(ctx, instance, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateInstanceResponse(rsp)
}

// UpdateInstanceWithResponse Change or resize an instance
//
// `description` and `auto_restart` can change at any time. Everything else needs the instance to be `stopped` or
// `failed`, and applies from its next start. Setting `instance_type` replaces the instance's size and hardware
// fields with that type's. Groups are joined and left through their `members` routes.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/instances/{instance} (the `UpdateInstance` operationId).
func (c *ClientWithResponses) UpdateInstanceWithResponse(ctx context.Context, instance InstanceRef, params *UpdateInstanceParams, body UpdateInstanceJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateInstanceResponse, error) {
	rsp, err := c.UpdateInstance(ctx, instance, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateInstanceResponse(rsp)
}

// MigrateInstanceWithBodyWithResponse Move a running instance to another sled
//
// Every constraint and group of the instance applies to the new sled, also to one that you name. The instance
// holds a reservation on both sleds until the move ends. Between sleds with no agent, the reply shows the
// instance as `migrating` with its `target`: move the virtual machine yourself, then complete or abort the
// migration.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances/{instance}/migrate (the `MigrateInstance` operationId).
func (c *ClientWithResponses) MigrateInstanceWithBodyWithResponse(ctx context.Context, instance InstanceRef, params *MigrateInstanceParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*MigrateInstanceResponse, error) {
	rsp, err := c.MigrateInstanceWithBody(ctx, instance, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseMigrateInstanceResponse(rsp)
}

// MigrateInstanceWithResponse Move a running instance to another sled
//
// Every constraint and group of the instance applies to the new sled, also to one that you name. The instance
// holds a reservation on both sleds until the move ends. Between sleds with no agent, the reply shows the
// instance as `migrating` with its `target`: move the virtual machine yourself, then complete or abort the
// migration.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances/{instance}/migrate (the `MigrateInstance` operationId).
func (c *ClientWithResponses) MigrateInstanceWithResponse(ctx context.Context, instance InstanceRef, params *MigrateInstanceParams, body MigrateInstanceJSONRequestBody, reqEditors ...RequestEditorFn) (*MigrateInstanceResponse, error) {
	rsp, err := c.MigrateInstance(ctx, instance, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseMigrateInstanceResponse(rsp)
}

// AbortMigrationWithResponse Report that an instance stays where it was
//
// For sleds with no agent. Releases the reservation on the new sled, and those of any instances that were to
// move with this one.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances/{instance}/migrate/abort (the `AbortMigration` operationId).
func (c *ClientWithResponses) AbortMigrationWithResponse(ctx context.Context, instance InstanceRef, params *AbortMigrationParams, reqEditors ...RequestEditorFn) (*AbortMigrationResponse, error) {
	rsp, err := c.AbortMigration(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseAbortMigrationResponse(rsp)
}

// CompleteMigrationWithResponse Report that you have moved an instance
//
// For sleds with no agent. Releases the reservation on the old sled. Members of an affinity group that move
// together stay `migrating` until each of them is reported.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances/{instance}/migrate/complete (the `CompleteMigration` operationId).
func (c *ClientWithResponses) CompleteMigrationWithResponse(ctx context.Context, instance InstanceRef, params *CompleteMigrationParams, reqEditors ...RequestEditorFn) (*CompleteMigrationResponse, error) {
	rsp, err := c.CompleteMigration(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCompleteMigrationResponse(rsp)
}

// ExplainPlacementWithResponse Why is this instance here, and why not there?
//
// Judges a sled for the instance as the fleet is now, leaving the instance's own reservation aside.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/instances/{instance}/placement (the `ExplainPlacement` operationId).
func (c *ClientWithResponses) ExplainPlacementWithResponse(ctx context.Context, instance InstanceRef, params *ExplainPlacementParams, reqEditors ...RequestEditorFn) (*ExplainPlacementResponse, error) {
	rsp, err := c.ExplainPlacement(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseExplainPlacementResponse(rsp)
}

// StartInstanceWithResponse Start an instance
//
// Chooses a sled, reserves what the instance needs there, and has the agent of that sled run it. On a sled with
// no agent the instance is `running` as soon as the reservation is made, and you launch the virtual machine
// yourself.
//
// If no sled can take it, the instance will not start: its `run_state` stays as it was and `last_refusal` says
// why. Starting an instance that is already starting waits for that start, and starting a running one changes
// nothing.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances/{instance}/start (the `StartInstance` operationId).
func (c *ClientWithResponses) StartInstanceWithResponse(ctx context.Context, instance InstanceRef, params *StartInstanceParams, reqEditors ...RequestEditorFn) (*StartInstanceResponse, error) {
	rsp, err := c.StartInstance(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseStartInstanceResponse(rsp)
}

// StopInstanceWithResponse Stop an instance
//
// The reservation is released once the sled's agent confirms that the virtual machine is gone. On a sled with no
// agent, this request is your word that it is gone.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/instances/{instance}/stop (the `StopInstance` operationId).
func (c *ClientWithResponses) StopInstanceWithResponse(ctx context.Context, instance InstanceRef, params *StopInstanceParams, reqEditors ...RequestEditorFn) (*StopInstanceResponse, error) {
	rsp, err := c.StopInstance(ctx, instance, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseStopInstanceResponse(rsp)
}

// PreviewPlacementWithBodyWithResponse Would this instance start, and where?
//
// Takes the body of a create, in which `name` may be left out, and reserves nothing.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/placement-previews (the `PreviewPlacement` operationId).
func (c *ClientWithResponses) PreviewPlacementWithBodyWithResponse(ctx context.Context, params *PreviewPlacementParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*PreviewPlacementResponse, error) {
	rsp, err := c.PreviewPlacementWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParsePreviewPlacementResponse(rsp)
}

// PreviewPlacementWithResponse Would this instance start, and where?
//
// Takes the body of a create, in which `name` may be left out, and reserves nothing.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/placement-previews (the `PreviewPlacement` operationId).
func (c *ClientWithResponses) PreviewPlacementWithResponse(ctx context.Context, params *PreviewPlacementParams, body PreviewPlacementJSONRequestBody, reqEditors ...RequestEditorFn) (*PreviewPlacementResponse, error) {
	rsp, err := c.PreviewPlacement(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParsePreviewPlacementResponse(rsp)
}

// ListProjectsWithResponse List projects
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/projects (the `ListProjects` operationId).
func (c *ClientWithResponses) ListProjectsWithResponse(ctx context.Context, params *ListProjectsParams, reqEditors ...RequestEditorFn) (*ListProjectsResponse, error) {
	rsp, err := c.ListProjects(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListProjectsResponse(rsp)
}

// CreateProjectWithBodyWithResponse Create a project
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/projects (the `CreateProject` operationId).
func (c *ClientWithResponses) CreateProjectWithBodyWithResponse(ctx context.Context, params *CreateProjectParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateProjectResponse, error) {
	rsp, err := c.CreateProjectWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateProjectResponse(rsp)
}

// CreateProjectWithResponse Create a project
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/projects (the `CreateProject` operationId).
func (c *ClientWithResponses) CreateProjectWithResponse(ctx context.Context, params *CreateProjectParams, body CreateProjectJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateProjectResponse, error) {
	rsp, err := c.CreateProject(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateProjectResponse(rsp)
}

// DeleteProjectWithResponse Delete a project
//
// It must hold no instances or groups. Its tokens stop working. The project `default` cannot be deleted.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/projects/{project} (the `DeleteProject` operationId).
func (c *ClientWithResponses) DeleteProjectWithResponse(ctx context.Context, project ProjectRef, params *DeleteProjectParams, reqEditors ...RequestEditorFn) (*DeleteProjectResponse, error) {
	rsp, err := c.DeleteProject(ctx, project, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteProjectResponse(rsp)
}

// GetProjectWithResponse Read a project
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/projects/{project} (the `GetProject` operationId).
func (c *ClientWithResponses) GetProjectWithResponse(ctx context.Context, project ProjectRef, reqEditors ...RequestEditorFn) (*GetProjectResponse, error) {
	rsp, err := c.GetProject(ctx, project, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetProjectResponse(rsp)
}

// UpdateProjectWithBodyWithResponse Change a project
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/projects/{project} (the `UpdateProject` operationId).
func (c *ClientWithResponses) UpdateProjectWithBodyWithResponse(ctx context.Context, project ProjectRef, params *UpdateProjectParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateProjectResponse, error) {
	rsp, err := c.UpdateProjectWithBody(ctx, project, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateProjectResponse(rsp)
}

// UpdateProjectWithResponse Change a project
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/projects/{project} (the `UpdateProject` operationId).
func (c *ClientWithResponses) UpdateProjectWithResponse(ctx context.Context, project ProjectRef, params *UpdateProjectParams, body UpdateProjectJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateProjectResponse, error) {
	rsp, err := c.UpdateProject(ctx, project, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateProjectResponse(rsp)
}

// ListRisksWithResponse Which sled, rack or zone can we not afford to lose?
//
// Simulates the loss of each failure domain that holds instances, one at a time, and places those instances on
// the rest of the fleet under all their constraints.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/risks (the `ListRisks` operationId).
func (c *ClientWithResponses) ListRisksWithResponse(ctx context.Context, params *ListRisksParams, reqEditors ...RequestEditorFn) (*ListRisksResponse, error) {
	rsp, err := c.ListRisks(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListRisksResponse(rsp)
}

// PlanRoomWithBodyWithResponse Which few moves would make this instance fit?
//
// Reserves and moves nothing. Apply the moves in order with `migrate`, each to its named sled, and then start
// the instance.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/room-plans (the `PlanRoom` operationId).
func (c *ClientWithResponses) PlanRoomWithBodyWithResponse(ctx context.Context, params *PlanRoomParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*PlanRoomResponse, error) {
	rsp, err := c.PlanRoomWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParsePlanRoomResponse(rsp)
}

// PlanRoomWithResponse Which few moves would make this instance fit?
//
// Reserves and moves nothing. Apply the moves in order with `migrate`, each to its named sled, and then start
// the instance.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/room-plans (the `PlanRoom` operationId).
func (c *ClientWithResponses) PlanRoomWithResponse(ctx context.Context, params *PlanRoomParams, body PlanRoomJSONRequestBody, reqEditors ...RequestEditorFn) (*PlanRoomResponse, error) {
	rsp, err := c.PlanRoom(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParsePlanRoomResponse(rsp)
}

// ListSagasWithResponse List sagas
//
// Finished sagas are kept for a day.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/sagas (the `ListSagas` operationId).
func (c *ClientWithResponses) ListSagasWithResponse(ctx context.Context, params *ListSagasParams, reqEditors ...RequestEditorFn) (*ListSagasResponse, error) {
	rsp, err := c.ListSagas(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListSagasResponse(rsp)
}

// GetSagaWithResponse Read a saga
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/sagas/{saga} (the `GetSaga` operationId).
func (c *ClientWithResponses) GetSagaWithResponse(ctx context.Context, saga SagaID, reqEditors ...RequestEditorFn) (*GetSagaResponse, error) {
	rsp, err := c.GetSaga(ctx, saga, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetSagaResponse(rsp)
}

// ListSledsWithResponse List sleds
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/sleds (the `ListSleds` operationId).
func (c *ClientWithResponses) ListSledsWithResponse(ctx context.Context, params *ListSledsParams, reqEditors ...RequestEditorFn) (*ListSledsResponse, error) {
	rsp, err := c.ListSleds(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListSledsResponse(rsp)
}

// DeleteSledWithResponse Delete a sled
//
// The sled must hold no instances: drain or expunge it first. Its name can then be used again.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/sleds/{sled} (the `DeleteSled` operationId).
func (c *ClientWithResponses) DeleteSledWithResponse(ctx context.Context, sled SledRef, params *DeleteSledParams, reqEditors ...RequestEditorFn) (*DeleteSledResponse, error) {
	rsp, err := c.DeleteSled(ctx, sled, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDeleteSledResponse(rsp)
}

// GetSledWithResponse Read a sled
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/sleds/{sled} (the `GetSled` operationId).
func (c *ClientWithResponses) GetSledWithResponse(ctx context.Context, sled SledRef, reqEditors ...RequestEditorFn) (*GetSledResponse, error) {
	rsp, err := c.GetSled(ctx, sled, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetSledResponse(rsp)
}

// UpdateSledWithBodyWithResponse Change, cordon or expunge a sled
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/sleds/{sled} (the `UpdateSled` operationId).
func (c *ClientWithResponses) UpdateSledWithBodyWithResponse(ctx context.Context, sled SledRef, params *UpdateSledParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateSledResponse, error) {
	rsp, err := c.UpdateSledWithBody(ctx, sled, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateSledResponse(rsp)
}

// UpdateSledWithResponse Change, cordon or expunge a sled
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/sleds/{sled} (the `UpdateSled` operationId).
func (c *ClientWithResponses) UpdateSledWithResponse(ctx context.Context, sled SledRef, params *UpdateSledParams, body UpdateSledJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateSledResponse, error) {
	rsp, err := c.UpdateSled(ctx, sled, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateSledResponse(rsp)
}

// RegisterSledWithBodyWithResponse Register a sled, or replace its hardware
//
// Only `hardware_threads` and `reservoir_ram` are required. The hardware is replaced. `rack`, `zone`,
// `host_class`, `labels`, `cpu_overcommit` and the agent fields keep their values where you omit them.
//
// A sled that holds instances cannot move to another rack or zone, or gain or lose its agent (409). One that
// shrinks below what it holds keeps its instances, shows `over_capacity`, and takes no more.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PUT /v1/sleds/{sled} (the `RegisterSled` operationId).
func (c *ClientWithResponses) RegisterSledWithBodyWithResponse(ctx context.Context, sled SledRef, params *RegisterSledParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*RegisterSledResponse, error) {
	rsp, err := c.RegisterSledWithBody(ctx, sled, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseRegisterSledResponse(rsp)
}

// RegisterSledWithResponse Register a sled, or replace its hardware
//
// Only `hardware_threads` and `reservoir_ram` are required. The hardware is replaced. `rack`, `zone`,
// `host_class`, `labels`, `cpu_overcommit` and the agent fields keep their values where you omit them.
//
// A sled that holds instances cannot move to another rack or zone, or gain or lose its agent (409). One that
// shrinks below what it holds keeps its instances, shows `over_capacity`, and takes no more.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PUT /v1/sleds/{sled} (the `RegisterSled` operationId).
func (c *ClientWithResponses) RegisterSledWithResponse(ctx context.Context, sled SledRef, params *RegisterSledParams, body RegisterSledJSONRequestBody, reqEditors ...RequestEditorFn) (*RegisterSledResponse, error) {
	rsp, err := c.RegisterSled(ctx, sled, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseRegisterSledResponse(rsp)
}

// CancelDrainWithResponse Cancel a drain
//
// No further migration begins. Those under way finish, and the sled stays cordoned.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/sleds/{sled}/drain (the `CancelDrain` operationId).
func (c *ClientWithResponses) CancelDrainWithResponse(ctx context.Context, sled SledRef, reqEditors ...RequestEditorFn) (*CancelDrainResponse, error) {
	rsp, err := c.CancelDrain(ctx, sled, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCancelDrainResponse(rsp)
}

// GetDrainWithResponse Read the progress of a sled's latest drain
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/sleds/{sled}/drain (the `GetDrain` operationId).
func (c *ClientWithResponses) GetDrainWithResponse(ctx context.Context, sled SledRef, reqEditors ...RequestEditorFn) (*GetDrainResponse, error) {
	rsp, err := c.GetDrain(ctx, sled, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetDrainResponse(rsp)
}

// DrainSledWithResponse Move every instance off a sled
//
// Cordons the sled, returns the plan, and carries it out in the background. An affinity group whose policy is
// `fail` moves together. Instances that cannot move are listed with their refusals, and tried again until the
// drain is cancelled.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/sleds/{sled}/drain (the `DrainSled` operationId).
func (c *ClientWithResponses) DrainSledWithResponse(ctx context.Context, sled SledRef, params *DrainSledParams, reqEditors ...RequestEditorFn) (*DrainSledResponse, error) {
	rsp, err := c.DrainSled(ctx, sled, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseDrainSledResponse(rsp)
}

// SendHeartbeatWithBodyWithResponse Report that a sled's agent is alive
//
// Sent by `sled-agent`. It is always safe to repeat. A 404 asks the agent to register again, and a 409 says that
// its sled is expunged.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/sleds/{sled}/heartbeat (the `SendHeartbeat` operationId).
func (c *ClientWithResponses) SendHeartbeatWithBodyWithResponse(ctx context.Context, sled SledRef, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*SendHeartbeatResponse, error) {
	rsp, err := c.SendHeartbeatWithBody(ctx, sled, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseSendHeartbeatResponse(rsp)
}

// SendHeartbeatWithResponse Report that a sled's agent is alive
//
// Sent by `sled-agent`. It is always safe to repeat. A 404 asks the agent to register again, and a 409 says that
// its sled is expunged.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/sleds/{sled}/heartbeat (the `SendHeartbeat` operationId).
func (c *ClientWithResponses) SendHeartbeatWithResponse(ctx context.Context, sled SledRef, body SendHeartbeatJSONRequestBody, reqEditors ...RequestEditorFn) (*SendHeartbeatResponse, error) {
	rsp, err := c.SendHeartbeat(ctx, sled, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseSendHeartbeatResponse(rsp)
}

// ListSledInstancesWithResponse List the instances on a sled, in all projects
//
// Includes instances that are moving onto the sled.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/sleds/{sled}/instances (the `ListSledInstances` operationId).
func (c *ClientWithResponses) ListSledInstancesWithResponse(ctx context.Context, sled SledRef, params *ListSledInstancesParams, reqEditors ...RequestEditorFn) (*ListSledInstancesResponse, error) {
	rsp, err := c.ListSledInstances(ctx, sled, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListSledInstancesResponse(rsp)
}

// ListTokensWithResponse List tokens
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/tokens (the `ListTokens` operationId).
func (c *ClientWithResponses) ListTokensWithResponse(ctx context.Context, params *ListTokensParams, reqEditors ...RequestEditorFn) (*ListTokensResponse, error) {
	rsp, err := c.ListTokens(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListTokensResponse(rsp)
}

// CreateTokenWithBodyWithResponse Create a token
//
// The reply holds the secret in `token`. It cannot be read again.
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/tokens (the `CreateToken` operationId).
func (c *ClientWithResponses) CreateTokenWithBodyWithResponse(ctx context.Context, params *CreateTokenParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*CreateTokenResponse, error) {
	rsp, err := c.CreateTokenWithBody(ctx, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateTokenResponse(rsp)
}

// CreateTokenWithResponse Create a token
//
// The reply holds the secret in `token`. It cannot be read again.
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with POST /v1/tokens (the `CreateToken` operationId).
func (c *ClientWithResponses) CreateTokenWithResponse(ctx context.Context, params *CreateTokenParams, body CreateTokenJSONRequestBody, reqEditors ...RequestEditorFn) (*CreateTokenResponse, error) {
	rsp, err := c.CreateToken(ctx, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseCreateTokenResponse(rsp)
}

// RevokeTokenWithResponse Revoke a token
//
// It stops working at once, on every replica. The last admin token cannot be revoked.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with DELETE /v1/tokens/{token} (the `RevokeToken` operationId).
func (c *ClientWithResponses) RevokeTokenWithResponse(ctx context.Context, token TokenRef, params *RevokeTokenParams, reqEditors ...RequestEditorFn) (*RevokeTokenResponse, error) {
	rsp, err := c.RevokeToken(ctx, token, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseRevokeTokenResponse(rsp)
}

// GetTokenWithResponse Read a token
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/tokens/{token} (the `GetToken` operationId).
func (c *ClientWithResponses) GetTokenWithResponse(ctx context.Context, token TokenRef, reqEditors ...RequestEditorFn) (*GetTokenResponse, error) {
	rsp, err := c.GetToken(ctx, token, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseGetTokenResponse(rsp)
}

// UpdateTokenWithBodyWithResponse Change a token's description or expiry
//
// Takes any type of body and a specified content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/tokens/{token} (the `UpdateToken` operationId).
func (c *ClientWithResponses) UpdateTokenWithBodyWithResponse(ctx context.Context, token TokenRef, params *UpdateTokenParams, contentType string, body io.Reader, reqEditors ...RequestEditorFn) (*UpdateTokenResponse, error) {
	rsp, err := c.UpdateTokenWithBody(ctx, token, params, contentType, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateTokenResponse(rsp)
}

// UpdateTokenWithResponse Change a token's description or expiry
//
// Takes a body of the `application/json` content type, and returns a wrapper object for the known response body format(s).
//
// Corresponds with PATCH /v1/tokens/{token} (the `UpdateToken` operationId).
func (c *ClientWithResponses) UpdateTokenWithResponse(ctx context.Context, token TokenRef, params *UpdateTokenParams, body UpdateTokenJSONRequestBody, reqEditors ...RequestEditorFn) (*UpdateTokenResponse, error) {
	rsp, err := c.UpdateToken(ctx, token, params, body, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseUpdateTokenResponse(rsp)
}

// ListViolationsWithResponse Which groups and constraints do not hold now?
//
// Placement never breaks a required constraint, but a sled can change under a running instance, and a group
// whose policy is `allow` gives way.
//
// Returns a wrapper object for the known response body format(s).
//
// Corresponds with GET /v1/violations (the `ListViolations` operationId).
func (c *ClientWithResponses) ListViolationsWithResponse(ctx context.Context, params *ListViolationsParams, reqEditors ...RequestEditorFn) (*ListViolationsResponse, error) {
	rsp, err := c.ListViolations(ctx, params, reqEditors...)
	if err != nil {
		return nil, err
	}
	return ParseListViolationsResponse(rsp)
}

// ParseGetHealthResponse parses an HTTP response from a GetHealthWithResponse call
func ParseGetHealthResponse(rsp *http.Response) (*GetHealthResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetHealthResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetMetricsResponse parses an HTTP response from a GetMetricsWithResponse call
func ParseGetMetricsResponse(rsp *http.Response) (*GetMetricsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetMetricsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetOpenAPIResponse parses an HTTP response from a GetOpenAPIWithResponse call
func ParseGetOpenAPIResponse(rsp *http.Response) (*GetOpenAPIResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetOpenAPIResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "yaml") && rsp.StatusCode == 200:
		var dest any
		if err := yaml.Unmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.YAML200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetReadinessResponse parses an HTTP response from a GetReadinessWithResponse call
func ParseGetReadinessResponse(rsp *http.Response) (*GetReadinessResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetReadinessResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListAffinityGroupsResponse parses an HTTP response from a ListAffinityGroupsWithResponse call
func ParseListAffinityGroupsResponse(rsp *http.Response) (*ListAffinityGroupsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListAffinityGroupsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateAffinityGroupResponse parses an HTTP response from a CreateAffinityGroupWithResponse call
func ParseCreateAffinityGroupResponse(rsp *http.Response) (*CreateAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteAffinityGroupResponse parses an HTTP response from a DeleteAffinityGroupWithResponse call
func ParseDeleteAffinityGroupResponse(rsp *http.Response) (*DeleteAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetAffinityGroupResponse parses an HTTP response from a GetAffinityGroupWithResponse call
func ParseGetAffinityGroupResponse(rsp *http.Response) (*GetAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateAffinityGroupResponse parses an HTTP response from a UpdateAffinityGroupWithResponse call
func ParseUpdateAffinityGroupResponse(rsp *http.Response) (*UpdateAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListAffinityGroupMembersResponse parses an HTTP response from a ListAffinityGroupMembersWithResponse call
func ParseListAffinityGroupMembersResponse(rsp *http.Response) (*ListAffinityGroupMembersResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListAffinityGroupMembersResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstancePage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseRemoveAffinityGroupMemberResponse parses an HTTP response from a RemoveAffinityGroupMemberWithResponse call
func ParseRemoveAffinityGroupMemberResponse(rsp *http.Response) (*RemoveAffinityGroupMemberResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &RemoveAffinityGroupMemberResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetAffinityGroupMemberResponse parses an HTTP response from a GetAffinityGroupMemberWithResponse call
func ParseGetAffinityGroupMemberResponse(rsp *http.Response) (*GetAffinityGroupMemberResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetAffinityGroupMemberResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseAddAffinityGroupMemberResponse parses an HTTP response from a AddAffinityGroupMemberWithResponse call
func ParseAddAffinityGroupMemberResponse(rsp *http.Response) (*AddAffinityGroupMemberResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &AddAffinityGroupMemberResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListAntiAffinityGroupsResponse parses an HTTP response from a ListAntiAffinityGroupsWithResponse call
func ParseListAntiAffinityGroupsResponse(rsp *http.Response) (*ListAntiAffinityGroupsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListAntiAffinityGroupsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateAntiAffinityGroupResponse parses an HTTP response from a CreateAntiAffinityGroupWithResponse call
func ParseCreateAntiAffinityGroupResponse(rsp *http.Response) (*CreateAntiAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateAntiAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteAntiAffinityGroupResponse parses an HTTP response from a DeleteAntiAffinityGroupWithResponse call
func ParseDeleteAntiAffinityGroupResponse(rsp *http.Response) (*DeleteAntiAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteAntiAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetAntiAffinityGroupResponse parses an HTTP response from a GetAntiAffinityGroupWithResponse call
func ParseGetAntiAffinityGroupResponse(rsp *http.Response) (*GetAntiAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetAntiAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateAntiAffinityGroupResponse parses an HTTP response from a UpdateAntiAffinityGroupWithResponse call
func ParseUpdateAntiAffinityGroupResponse(rsp *http.Response) (*UpdateAntiAffinityGroupResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateAntiAffinityGroupResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListAntiAffinityGroupMembersResponse parses an HTTP response from a ListAntiAffinityGroupMembersWithResponse call
func ParseListAntiAffinityGroupMembersResponse(rsp *http.Response) (*ListAntiAffinityGroupMembersResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListAntiAffinityGroupMembersResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstancePage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseRemoveAntiAffinityGroupMemberResponse parses an HTTP response from a RemoveAntiAffinityGroupMemberWithResponse call
func ParseRemoveAntiAffinityGroupMemberResponse(rsp *http.Response) (*RemoveAntiAffinityGroupMemberResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &RemoveAntiAffinityGroupMemberResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetAntiAffinityGroupMemberResponse parses an HTTP response from a GetAntiAffinityGroupMemberWithResponse call
func ParseGetAntiAffinityGroupMemberResponse(rsp *http.Response) (*GetAntiAffinityGroupMemberResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetAntiAffinityGroupMemberResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseAddAntiAffinityGroupMemberResponse parses an HTTP response from a AddAntiAffinityGroupMemberWithResponse call
func ParseAddAntiAffinityGroupMemberResponse(rsp *http.Response) (*AddAntiAffinityGroupMemberResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &AddAntiAffinityGroupMemberResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest GroupReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetCapacityResponse parses an HTTP response from a GetCapacityWithResponse call
func ParseGetCapacityResponse(rsp *http.Response) (*GetCapacityResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetCapacityResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest Capacity
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListClusterTemplatesResponse parses an HTTP response from a ListClusterTemplatesWithResponse call
func ParseListClusterTemplatesResponse(rsp *http.Response) (*ListClusterTemplatesResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListClusterTemplatesResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ClusterTemplatePage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateClusterTemplateResponse parses an HTTP response from a CreateClusterTemplateWithResponse call
func ParseCreateClusterTemplateResponse(rsp *http.Response) (*CreateClusterTemplateResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateClusterTemplateResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest ClusterTemplateReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteClusterTemplateResponse parses an HTTP response from a DeleteClusterTemplateWithResponse call
func ParseDeleteClusterTemplateResponse(rsp *http.Response) (*DeleteClusterTemplateResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteClusterTemplateResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetClusterTemplateResponse parses an HTTP response from a GetClusterTemplateWithResponse call
func ParseGetClusterTemplateResponse(rsp *http.Response) (*GetClusterTemplateResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetClusterTemplateResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ClusterTemplateReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateClusterTemplateResponse parses an HTTP response from a UpdateClusterTemplateWithResponse call
func ParseUpdateClusterTemplateResponse(rsp *http.Response) (*UpdateClusterTemplateResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateClusterTemplateResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ClusterTemplateReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListClustersResponse parses an HTTP response from a ListClustersWithResponse call
func ParseListClustersResponse(rsp *http.Response) (*ListClustersResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListClustersResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ClusterPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateClusterResponse parses an HTTP response from a CreateClusterWithResponse call
func ParseCreateClusterResponse(rsp *http.Response) (*CreateClusterResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateClusterResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest ClusterReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteClusterResponse parses an HTTP response from a DeleteClusterWithResponse call
func ParseDeleteClusterResponse(rsp *http.Response) (*DeleteClusterResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteClusterResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetClusterResponse parses an HTTP response from a GetClusterWithResponse call
func ParseGetClusterResponse(rsp *http.Response) (*GetClusterResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetClusterResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ClusterReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateClusterResponse parses an HTTP response from a UpdateClusterWithResponse call
func ParseUpdateClusterResponse(rsp *http.Response) (*UpdateClusterResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateClusterResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ClusterReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListEventsResponse parses an HTTP response from a ListEventsWithResponse call
func ParseListEventsResponse(rsp *http.Response) (*ListEventsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListEventsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest EventPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	case rsp.StatusCode == 200:
		// Content-type (text/event-stream) unsupported

	}

	return response, nil
}

// ParseGetFleetMapResponse parses an HTTP response from a GetFleetMapWithResponse call
func ParseGetFleetMapResponse(rsp *http.Response) (*GetFleetMapResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetFleetMapResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest FleetMap
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListHostClassesResponse parses an HTTP response from a ListHostClassesWithResponse call
func ParseListHostClassesResponse(rsp *http.Response) (*ListHostClassesResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListHostClassesResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest HostClassPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateHostClassResponse parses an HTTP response from a CreateHostClassWithResponse call
func ParseCreateHostClassResponse(rsp *http.Response) (*CreateHostClassResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateHostClassResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest HostClassReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteHostClassResponse parses an HTTP response from a DeleteHostClassWithResponse call
func ParseDeleteHostClassResponse(rsp *http.Response) (*DeleteHostClassResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteHostClassResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetHostClassResponse parses an HTTP response from a GetHostClassWithResponse call
func ParseGetHostClassResponse(rsp *http.Response) (*GetHostClassResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetHostClassResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest HostClassReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateHostClassResponse parses an HTTP response from a UpdateHostClassWithResponse call
func ParseUpdateHostClassResponse(rsp *http.Response) (*UpdateHostClassResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateHostClassResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest HostClassReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateInstanceBatchResponse parses an HTTP response from a CreateInstanceBatchWithResponse call
func ParseCreateInstanceBatchResponse(rsp *http.Response) (*CreateInstanceBatchResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateInstanceBatchResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest InstanceList
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 202:
		var dest Accepted
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON202 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 403:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON403 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 409:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON409 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 422:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON422 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 507:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON507 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListInstanceTypesResponse parses an HTTP response from a ListInstanceTypesWithResponse call
func ParseListInstanceTypesResponse(rsp *http.Response) (*ListInstanceTypesResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListInstanceTypesResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceTypePage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateInstanceTypeResponse parses an HTTP response from a CreateInstanceTypeWithResponse call
func ParseCreateInstanceTypeResponse(rsp *http.Response) (*CreateInstanceTypeResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateInstanceTypeResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest InstanceTypeReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteInstanceTypeResponse parses an HTTP response from a DeleteInstanceTypeWithResponse call
func ParseDeleteInstanceTypeResponse(rsp *http.Response) (*DeleteInstanceTypeResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteInstanceTypeResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetInstanceTypeResponse parses an HTTP response from a GetInstanceTypeWithResponse call
func ParseGetInstanceTypeResponse(rsp *http.Response) (*GetInstanceTypeResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetInstanceTypeResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceTypeReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateInstanceTypeResponse parses an HTTP response from a UpdateInstanceTypeWithResponse call
func ParseUpdateInstanceTypeResponse(rsp *http.Response) (*UpdateInstanceTypeResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateInstanceTypeResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceTypeReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListInstancesResponse parses an HTTP response from a ListInstancesWithResponse call
func ParseListInstancesResponse(rsp *http.Response) (*ListInstancesResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListInstancesResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstancePage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateInstanceResponse parses an HTTP response from a CreateInstanceWithResponse call
func ParseCreateInstanceResponse(rsp *http.Response) (*CreateInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 202:
		var dest Accepted
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON202 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 403:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON403 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 409:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON409 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 422:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON422 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 507:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON507 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteInstanceResponse parses an HTTP response from a DeleteInstanceWithResponse call
func ParseDeleteInstanceResponse(rsp *http.Response) (*DeleteInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetInstanceResponse parses an HTTP response from a GetInstanceWithResponse call
func ParseGetInstanceResponse(rsp *http.Response) (*GetInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateInstanceResponse parses an HTTP response from a UpdateInstanceWithResponse call
func ParseUpdateInstanceResponse(rsp *http.Response) (*UpdateInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseMigrateInstanceResponse parses an HTTP response from a MigrateInstanceWithResponse call
func ParseMigrateInstanceResponse(rsp *http.Response) (*MigrateInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &MigrateInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 202:
		var dest Accepted
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON202 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 409:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON409 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 422:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON422 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 507:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON507 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseAbortMigrationResponse parses an HTTP response from a AbortMigrationWithResponse call
func ParseAbortMigrationResponse(rsp *http.Response) (*AbortMigrationResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &AbortMigrationResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCompleteMigrationResponse parses an HTTP response from a CompleteMigrationWithResponse call
func ParseCompleteMigrationResponse(rsp *http.Response) (*CompleteMigrationResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CompleteMigrationResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseExplainPlacementResponse parses an HTTP response from a ExplainPlacementWithResponse call
func ParseExplainPlacementResponse(rsp *http.Response) (*ExplainPlacementResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ExplainPlacementResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest Placement
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseStartInstanceResponse parses an HTTP response from a StartInstanceWithResponse call
func ParseStartInstanceResponse(rsp *http.Response) (*StartInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &StartInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 202:
		var dest Accepted
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON202 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 403:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON403 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 409:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON409 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 422:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON422 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 507:
		var dest Refused
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSON507 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseStopInstanceResponse parses an HTTP response from a StopInstanceWithResponse call
func ParseStopInstanceResponse(rsp *http.Response) (*StopInstanceResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &StopInstanceResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstanceReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 202:
		var dest Accepted
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON202 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParsePreviewPlacementResponse parses an HTTP response from a PreviewPlacementWithResponse call
func ParsePreviewPlacementResponse(rsp *http.Response) (*PreviewPlacementResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &PreviewPlacementResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest Preview
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListProjectsResponse parses an HTTP response from a ListProjectsWithResponse call
func ParseListProjectsResponse(rsp *http.Response) (*ListProjectsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListProjectsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ProjectPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateProjectResponse parses an HTTP response from a CreateProjectWithResponse call
func ParseCreateProjectResponse(rsp *http.Response) (*CreateProjectResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateProjectResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest ProjectReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteProjectResponse parses an HTTP response from a DeleteProjectWithResponse call
func ParseDeleteProjectResponse(rsp *http.Response) (*DeleteProjectResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteProjectResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetProjectResponse parses an HTTP response from a GetProjectWithResponse call
func ParseGetProjectResponse(rsp *http.Response) (*GetProjectResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetProjectResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ProjectReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateProjectResponse parses an HTTP response from a UpdateProjectWithResponse call
func ParseUpdateProjectResponse(rsp *http.Response) (*UpdateProjectResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateProjectResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ProjectReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListRisksResponse parses an HTTP response from a ListRisksWithResponse call
func ParseListRisksResponse(rsp *http.Response) (*ListRisksResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListRisksResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest RiskPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParsePlanRoomResponse parses an HTTP response from a PlanRoomWithResponse call
func ParsePlanRoomResponse(rsp *http.Response) (*PlanRoomResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &PlanRoomResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest RoomPlan
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListSagasResponse parses an HTTP response from a ListSagasWithResponse call
func ParseListSagasResponse(rsp *http.Response) (*ListSagasResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListSagasResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest SagaPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetSagaResponse parses an HTTP response from a GetSagaWithResponse call
func ParseGetSagaResponse(rsp *http.Response) (*GetSagaResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetSagaResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest Saga
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListSledsResponse parses an HTTP response from a ListSledsWithResponse call
func ParseListSledsResponse(rsp *http.Response) (*ListSledsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListSledsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest SledPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDeleteSledResponse parses an HTTP response from a DeleteSledWithResponse call
func ParseDeleteSledResponse(rsp *http.Response) (*DeleteSledResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DeleteSledResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetSledResponse parses an HTTP response from a GetSledWithResponse call
func ParseGetSledResponse(rsp *http.Response) (*GetSledResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetSledResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest SledReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateSledResponse parses an HTTP response from a UpdateSledWithResponse call
func ParseUpdateSledResponse(rsp *http.Response) (*UpdateSledResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateSledResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest SledReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseRegisterSledResponse parses an HTTP response from a RegisterSledWithResponse call
func ParseRegisterSledResponse(rsp *http.Response) (*RegisterSledResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &RegisterSledResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest SledReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest SledReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCancelDrainResponse parses an HTTP response from a CancelDrainWithResponse call
func ParseCancelDrainResponse(rsp *http.Response) (*CancelDrainResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CancelDrainResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetDrainResponse parses an HTTP response from a GetDrainWithResponse call
func ParseGetDrainResponse(rsp *http.Response) (*GetDrainResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetDrainResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest DrainReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseDrainSledResponse parses an HTTP response from a DrainSledWithResponse call
func ParseDrainSledResponse(rsp *http.Response) (*DrainSledResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &DrainSledResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest DrainReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseSendHeartbeatResponse parses an HTTP response from a SendHeartbeatWithResponse call
func ParseSendHeartbeatResponse(rsp *http.Response) (*SendHeartbeatResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &SendHeartbeatResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest HeartbeatReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListSledInstancesResponse parses an HTTP response from a ListSledInstancesWithResponse call
func ParseListSledInstancesResponse(rsp *http.Response) (*ListSledInstancesResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListSledInstancesResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest InstancePage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListTokensResponse parses an HTTP response from a ListTokensWithResponse call
func ParseListTokensResponse(rsp *http.Response) (*ListTokensResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListTokensResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest TokenPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseCreateTokenResponse parses an HTTP response from a CreateTokenWithResponse call
func ParseCreateTokenResponse(rsp *http.Response) (*CreateTokenResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &CreateTokenResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 201:
		var dest TokenReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON201 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseRevokeTokenResponse parses an HTTP response from a RevokeTokenWithResponse call
func ParseRevokeTokenResponse(rsp *http.Response) (*RevokeTokenResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &RevokeTokenResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case rsp.StatusCode == 204:
		break // No content-type

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseGetTokenResponse parses an HTTP response from a GetTokenWithResponse call
func ParseGetTokenResponse(rsp *http.Response) (*GetTokenResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &GetTokenResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest TokenReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseUpdateTokenResponse parses an HTTP response from a UpdateTokenWithResponse call
func ParseUpdateTokenResponse(rsp *http.Response) (*UpdateTokenResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &UpdateTokenResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest TokenReply
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}

// ParseListViolationsResponse parses an HTTP response from a ListViolationsWithResponse call
func ParseListViolationsResponse(rsp *http.Response) (*ListViolationsResponse, error) {
	bodyBytes, err := io.ReadAll(rsp.Body)
	defer func() { _ = rsp.Body.Close() }()
	if err != nil {
		return nil, err
	}

	response := &ListViolationsResponse{
		Body:         bodyBytes,
		HTTPResponse: rsp,
	}

	switch {
	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && rsp.StatusCode == 200:
		var dest ViolationPage
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.JSON200 = &dest

	case strings.Contains(rsp.Header.Get("Content-Type"), "json") && true:
		var dest Failed
		if err := runtime.JSONUnmarshal(bodyBytes, &dest); err != nil {
			return nil, err
		}
		response.ApplicationProblemJSONDefault = &dest

	}

	return response, nil
}
