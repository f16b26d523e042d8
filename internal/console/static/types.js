// The parts of openapi.yaml that the console reads, and the contract between the shell and its views.

/**
 * @typedef {{hardware_threads: number, reservoir_ram: number, accelerators: number, nic_mbps: number}} Amounts
 * @typedef {{sleds: number, open_sleds: number, total: Amounts, reserved: Amounts, free: Amounts,
 *   largest_free: Amounts, fits?: number}} Capacity
 * @typedef {{policy: string, health: string, over_capacity: boolean}} SledStatus
 * @typedef {SledStatus & {name: string, zone: string, rack: string, threads_used: number, ram_used: number,
 *   accelerators_used?: number}} MappedSled
 * @typedef {{index: number, arch: string, vendor_name: string, model: string, memory: number, share: number}} AcceleratorShare
 * @typedef {{index: number, type: string, mbps: number}} NICShare
 * @typedef {{hardware_threads: number, reservoir_ram: number, accelerators: AcceleratorShare[], nics: NICShare[]}} Room
 * @typedef {Room & {sled: string}} Reservation
 * @typedef {SledStatus & {name: string, zone: string, rack: string, host_class?: string, labels?: Record<string, string>,
 *   hardware_threads: number, reservoir_ram: number, cpu_overcommit: number, cpu?: {arch: string, model_name?: string},
 *   agent_url?: string, held_whole: boolean, free: Room}} Sled
 * @typedef {{name: string, project: string, description?: string, ncpus?: number, memory?: number, run_state: string,
 *   sled: string | null, reservation: Reservation | null, target: Reservation | null, last_refusal: Cause | null,
 *   affinity_groups?: string[], anti_affinity_groups?: string[]}} Instance
 * @typedef {{name: string, ncpus: number, memory: number}} InstanceType
 * @typedef {{name: string, description?: string, kind: string, policy: string, failure_domain: string,
 *   max_per_domain?: number, member_count: number, satisfied: boolean, offending_members: string[]}} Group
 * @typedef {{kind: string, detail: string, project?: string, group?: string, sled?: string, instances: string[]}} Violation
 * @typedef {{sled: string, reasons: string[], asked: Amounts, free: Amounts}} NearMiss
 * @typedef {{reasons: {reason: string, sleds: number, constraint?: string}[], capacity_without_spec: number,
 *   fragmented: boolean, nearest: NearMiss[], relax: {detail: string}[],
 *   groups: {name: string, kind: string, failure_domain: string, members: {instance: string, sled: string}[]}[]}} Explanation
 * @typedef {{code: string, detail: string, retryable: boolean, field?: string, request_id?: string,
 *   explanation?: Explanation, batch?: {instance: string, proven_impossible: boolean}}} Cause
 * @typedef {{sled: string | null, unmet_preferences: string[], refusal: Cause | null}} Preview
 * @typedef {{id: string, time: string, actor: string, project?: string, name: string, error: Cause}} RefusalEvent
 * @typedef {{name: string, state: string, attempts?: number, last_error?: string}} SagaStep
 * @typedef {{id: string, kind: string, state: string, stuck: boolean, project: string, instance: string,
 *   steps: SagaStep[], error: Cause | null, created_at: string}} Saga
 * @typedef {{threads?: number, memory?: number, accelerators?: number, instances?: number}} Quota
 * @typedef {{name: string, quota?: Quota, usage?: Quota}} Project
 */

/**
 * @typedef {object} Session What the user's token may see.
 * @property {boolean} operator Whether it may read the fleet.
 * @property {string[]} projects
 * @property {string} home The project to show when the address names none.
 * @property {() => void} refresh Loads the current view again.
 */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(params: URLSearchParams, signal: AbortSignal, navigated: boolean) => Promise<void>} load
 *   Called when the address changes, with `navigated` set, and at each refresh.
 * @property {(event: KeyboardEvent) => void} [onkeydown] Gets the keys pressed anywhere on the page.
 */

export {};
