// What the engine sends, as far as the pages read it.

/**
 * @typedef {"waiting" | "running" | "success" | "error" | "skipped" | "missed"} Status
 *
 * @typedef {object} Task
 * @property {string} id
 * @property {string} name
 * @property {string} crontab
 * @property {"internal" | "event"} mode
 * @property {boolean} enabled
 * @property {boolean} notify
 * @property {boolean} catchUp
 * @property {number} timeoutSeconds
 * @property {string} [timezone]
 * @property {string} [prompt]
 * @property {string} [modelId]
 * @property {string[] | "auto"} [skills]
 * @property {number} [maxIterations]
 * @property {number} [dailyTokenLimit]
 * @property {{url: string, selector?: string}} [watch]
 * @property {string} [scriptId]
 * @property {number} [nextruntime]
 * @property {number} [lastruntime]
 * @property {"success" | "error"} [lastRunStatus]
 * @property {string} [lastRunError]
 * @property {string} [pausedReason]
 *
 * @typedef {object} Row
 * @property {Task} task
 * @property {string} schedule
 * @property {Status[]} recent
 * @property {number} tokensToday
 * @property {string} [scriptName]
 * @property {boolean} [scriptDisabled]
 * @property {Status} [openStatus]
 *
 * @typedef {{total: number, rows: Row[], totalToday: number, dailyTokenLimit: number}} Table
 * @typedef {{total: number, tasks: Task[]}} Selection
 *
 * @typedef {object} Usage
 * @property {number} inputTokens
 * @property {number} outputTokens
 * @property {number} cacheCreationInputTokens
 * @property {number} cacheReadInputTokens
 *
 * @typedef {object} Run
 * @property {string} id
 * @property {Status} status
 * @property {number} [scheduledAt]
 * @property {number} [starttime]
 * @property {number} [endtime]
 * @property {string} [error]
 * @property {Usage} [usage]
 *
 * @typedef {{type: string} & Record<string, any>} Block
 * @typedef {{role: string, content: string | Block[]}} Message
 * @typedef {{run: Run, transcript: Message[], resultHtml?: string}} RunDetail
 *
 * @typedef {object} Header
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {Record<string, string>} names
 * @property {Record<string, string>} descriptions
 * @property {string[]} matches
 * @property {string[]} excludes
 * @property {boolean} background
 * @property {string | null} [crontab]
 * @property {string[]} grants
 * @property {string[]} connects
 * @property {string[]} requires
 * @property {string[]} warnings
 *
 * @typedef {object} Installed
 * @property {string} id
 * @property {boolean} enabled
 * @property {string | null} [origin]
 * @property {number} tasks
 * @property {{time: number, message: string}[]} errors
 *
 * @typedef {Header & Installed} Script
 *
 * @typedef {object} Escalation
 * @property {string[]} grants
 * @property {string[]} matches
 * @property {string[]} connects
 * @property {string[]} liftedExcludes
 * @property {boolean} background
 * @property {boolean} otherOrigin
 *
 * @typedef {object} Review
 * @property {string} source
 * @property {string | null} origin
 * @property {Header} header
 * @property {Script | null} installed
 * @property {Escalation | null} escalation
 *
 * @typedef {object} Model
 * @property {string} id
 * @property {string} name
 * @property {string} [baseUrl]
 * @property {string} [searxngUrl]
 * @property {number} [maxTokens]
 *
 * @typedef {{default: string, models: Model[]}} Models
 *
 * @typedef {object} KeyStatus
 * @property {"keyring" | "environment" | "none"} source
 * @property {string} model
 * @property {string} address
 * @property {boolean} needsKey
 * @property {string} [error]
 */

export {};
