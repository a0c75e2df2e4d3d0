openapi: 3.0.3
info:
  title: approvald
  version: "1"
  license:
    name: Apache-2.0
  description: |
    An agent posts the actions that it wants to take. People approve, edit, reject or respond.
    The agent long-polls or gets a webhook, claims the answer, and resumes.

    Later releases may add response fields, statuses, event types and error codes, so clients must
    tolerate ones that they do not know. In requests, a null optional field and an empty query
    parameter count as absent, and unknown fields and parameters are refused.

    `x-roles` lists the roles that may call each operation.
servers:
  - url: /
security:
  - bearerKey: []
tags:
  - name: approvals
  - name: receipts
  - name: compat
  - name: policy
  - name: grants
  - name: incidents
  - name: events
  - name: erasure
  - name: webhooks
  - name: channels
  - name: principals
  - name: service

paths:
  /v1/approvals:
    post:
      operationId: createApproval
      tags: [approvals]
      x-roles: [agent]
      summary: Ask for approval
      description: |
        Posting the same content again returns the current approval with 200, until it is claimed.
        Anything else makes a new approval, which supersedes the current one. It is pending unless the
        policy settles it at once.
      parameters:
        - $ref: "#/components/parameters/Wait"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ApprovalRequest" }
      responses:
        "200":
          description: The current approval, which has the same digest and is not yet claimed.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Approval" }
        "201":
          description: A new approval.
          headers:
            Location:
              schema: { type: string }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Approval" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listApprovals
      tags: [approvals]
      x-roles: [agent, reviewer, viewer, admin]
      summary: List approvals
      description: |
        An agent sees only its own. Paging is by creation time and id: it repeats nothing, and skips
        nothing that matched throughout. A page of very large approvals may hold fewer than `limit`.
      parameters:
        - name: status
          in: query
          description: Any of these statuses. Repeat the parameter, or separate values by commas.
          schema:
            type: array
            items: { type: string }
        - name: thread_id
          in: query
          schema: { type: string }
        - $ref: "#/components/parameters/Agent"
        - name: tool
          in: query
          description: The name of any action in the batch.
          schema: { type: string }
        - name: label
          in: query
          description: '`key:value`. Where either holds a colon, write the key as a JSON string, as in `"a:b":c`. A plain `a:b:c` matches both readings. When repeated, all must match.'
          schema:
            type: array
            items: { type: string }
        - name: execution
          in: query
          description: "`unclaimed` (approved and never claimed, though it may have run), `unknown` (claimed, with no outcome) or `reported`."
          schema: { type: string }
        - name: flagged
          in: query
          description: "`true` selects approvals with an action that is reported to have run unapproved."
          schema: { type: string }
        - $ref: "#/components/parameters/CreatedAfter"
        - name: created_before
          in: query
          description: An RFC 3339 time, exclusive. A bare date is midnight UTC.
          schema: { type: string }
        - name: order
          in: query
          description: "`asc` (oldest first, the default) or `desc`."
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ApprovalPage" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}:
    get:
      operationId: getApproval
      tags: [approvals]
      x-roles: [agent, reviewer, viewer, admin]
      summary: Read an approval, or wait for it to close
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/Wait"
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}/decisions:
    post:
      operationId: decideApproval
      tags: [approvals]
      x-roles: [reviewer, admin]
      summary: Decide every action, in order
      description: |
        The first valid batch wins. The same person repeating the same batch gets 200; anything else on
        a closed approval is 409. The agent's owner and the person in `requested_for` get 403.
        Under a policy the batch is one person's votes, and the approval stays pending until every action
        has a rejection, or the quorum of each of its rules. It has several after an edit into another rule,
        or if an expression failed: then it is held to every rule that it might have matched.

        With `grant`, it also gives a grant for each action that it approves. If one of them cannot be given,
        the reply is 422 and nothing is decided.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/DecisionRequest" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}/claim:
    post:
      operationId: claimApproval
      tags: [approvals]
      x-roles: [agent]
      summary: Spend the answer before acting on it
      description: |
        Works while `next` is `resume`. One holder gets the approval with its `resume` and `receipts`,
        and may repeat the call until it reports an outcome. Anything else is 409 with the code
        `still_pending`, `already_claimed`, `superseded`, `not_resumable`, `frozen` or `erased`.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ClaimRequest" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}/cancel:
    post:
      operationId: cancelApproval
      tags: [approvals]
      x-roles: [agent, reviewer, admin]
      summary: Close a pending approval without a decision
      description: Repeating it is 200, and keeps the first reason.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/CancelRequest" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}/revoke:
    post:
      operationId: revokeApproval
      tags: [approvals]
      x-roles: [reviewer, admin]
      summary: Withdraw a decision that has not been claimed
      description: |
        It then resumes like an expired approval. This only stops an agent that claims: the answer may already have been
        read or delivered. Repeating it is 200.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RevokeRequest" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}/outcomes:
    post:
      operationId: reportOutcomes
      tags: [approvals]
      x-roles: [agent]
      summary: Report what happened to actions after the claim
      description: |
        Each outcome is final, and repeating it is 200. Afterwards the claim cannot be repeated.
        An outcome for an action that was not approved is kept, and flagged.
      parameters:
        - $ref: "#/components/parameters/ID"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/OutcomeRequest" }
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/approvals/{id}/events:
    get:
      operationId: listApprovalEvents
      tags: [events]
      x-roles: [agent, reviewer, viewer, admin]
      summary: Read one approval's timeline
      description: |
        It holds every change that was acknowledged before the call. A refusal that was repeated appears once, with a `count`.
      parameters:
        - $ref: "#/components/parameters/ID"
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: One page, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/EventPage" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/receipts/redeem:
    post:
      operationId: redeemReceipt
      tags: [receipts]
      x-roles: [agent]
      summary: Let one approved call run, once
      description: |
        Any agent of the workspace may call it. It is 200 once for each action, however many receipts were
        issued for it, and only for exactly the approved name and arguments. Anything else is 409.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RedeemRequest" }
      responses:
        "200":
          description: The call may run.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Redemption" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/compat/promptise:
    post:
      operationId: askByPromptise
      tags: [compat]
      x-roles: [agent]
      summary: Take the post of Promptise's WebhookApprovalHandler
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RawObject" }
      responses:
        "202": { $ref: "#/components/responses/PromptiseWait" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: pollPromptiseByHeader
      tags: [compat]
      x-roles: [agent]
      summary: Answer its poll of a fixed `poll_url`
      parameters:
        - name: X-Promptise-Request-Id
          in: header
          schema: { type: string }
      responses:
        "200":
          description: The verdict. The poll claims it.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PromptiseVerdict" }
        "202": { $ref: "#/components/responses/PromptiseWait" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/compat/promptise/{request_id}:
    get:
      operationId: pollPromptise
      tags: [compat]
      x-roles: [agent]
      summary: Answer its poll
      parameters:
        - name: request_id
          in: path
          required: true
          schema: { type: string }
      responses:
        "200":
          description: The verdict. The poll claims it.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PromptiseVerdict" }
        "202": { $ref: "#/components/responses/PromptiseWait" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/threads/{thread_id}:
    get:
      operationId: getThread
      tags: [approvals]
      x-roles: [agent, reviewer, viewer, admin]
      summary: Read a thread's approvals, and which are still open
      description: A thread with no approval that the caller may see is 404.
      parameters:
        - name: thread_id
          in: path
          required: true
          schema: { type: string }
        - $ref: "#/components/parameters/Agent"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: The thread.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Thread" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/threads/{thread_id}/interrupts/{interrupt_id}:
    get:
      operationId: getCurrentApproval
      tags: [approvals]
      x-roles: [agent, reviewer, viewer, admin]
      summary: Read the current approval under the caller's own names
      description: |
        A wait stays with the approval that was current when it began. Where two agents use the same
        names, people must add `agent`, or get 409 `ambiguous_agent`.
      parameters:
        - name: thread_id
          in: path
          required: true
          schema: { type: string }
        - name: interrupt_id
          in: path
          required: true
          schema: { type: string }
        - $ref: "#/components/parameters/Agent"
        - $ref: "#/components/parameters/Wait"
      responses:
        "200": { $ref: "#/components/responses/Approval" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/policy:
    get:
      operationId: getPolicy
      tags: [policy]
      x-roles: [viewer, admin]
      summary: Read the policy
      description: A workspace that never had one is at version 0, with no rules.
      parameters:
        - name: version
          in: query
          description: An earlier version. The default is the current one.
          schema: { type: integer, minimum: 1 }
          x-go-type-skip-optional-pointer: false
      responses:
        "200":
          description: The policy.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Policy" }
        default: { $ref: "#/components/responses/Problem" }
    put:
      operationId: applyPolicy
      tags: [policy]
      x-roles: [admin]
      summary: Replace the policy
      description: |
        A document that is bad, or whose own examples fail, is 422, and the old one stays. Each fault's `detail`,
        like each warning, has the form `line 3: the cause`. The same document again makes no new version.
        Approvals keep the version that they were created under. A grant ends if its rule is changed or removed.
      parameters:
        - name: if_version
          in: query
          description: Refuse with 409 `stale_version` unless this is the current version.
          schema: { type: integer, minimum: 0 }
          x-go-type-skip-optional-pointer: false
      requestBody:
        required: true
        description: The document itself, as YAML or JSON, whatever the `Content-Type`.
        content:
          application/yaml: {}
      responses:
        "200":
          description: The policy that is now in force.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Policy" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/policy/test:
    post:
      operationId: testPolicy
      tags: [policy]
      x-roles: [admin]
      summary: Replay a draft over past approvals
      description: It changes nothing. It reads closed approvals that are not erased, newest first.
      parameters:
        - $ref: "#/components/parameters/CreatedAfter"
        - name: limit
          in: query
          description: The most approvals to replay. The default is 100,000.
          schema: { type: integer, minimum: 1 }
          x-go-type-skip-optional-pointer: false
      requestBody:
        required: true
        description: The document itself, as YAML or JSON, whatever the `Content-Type`.
        content:
          application/yaml: {}
      responses:
        "200":
          description: What the draft would have done.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PolicyTest" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/policy/suggestions:
    get:
      operationId: suggestPolicy
      tags: [policy]
      x-roles: [admin]
      summary: Propose allow rules from what people have decided
      description: |
        It changes nothing. It learns from the newest 100,000 approvals that people approved, and checks each rule
        against every refusal and edit that is not erased. On a long history it can take 30 seconds.
      responses:
        "200":
          description: The proposals, and the policy with them added.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PolicySuggestions" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/grants:
    get:
      operationId: listGrants
      tags: [grants]
      x-roles: [reviewer, viewer, admin]
      summary: List the active grants, newest first
      description: A grant is given with a decision. See `grant` in the body of `decideApproval`.
      parameters:
        - $ref: "#/components/parameters/Agent"
        - name: status
          in: query
          description: "`active` (the default), or `all` to add those that have ended."
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GrantPage" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/grants/{id}:
    get:
      operationId: getGrant
      tags: [grants]
      x-roles: [reviewer, viewer, admin]
      summary: Read a grant, whether or not it has ended
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200":
          description: The grant.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Grant" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: revokeGrant
      tags: [grants]
      x-roles: [reviewer, admin]
      summary: End a grant
      description: Any reviewer may end anybody's. It approves nothing after the reply, and what it has approved stays approved.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "204": { description: "Ended, now or earlier." }
        default: { $ref: "#/components/responses/Problem" }

  /v1/stats:
    get:
      operationId: getStats
      tags: [policy]
      x-roles: [viewer, admin]
      summary: The backlog, and what came of closed approvals
      description: It is 503 while a long log is still being counted, as after an upgrade.
      parameters:
        - name: since
          in: query
          description: The first UTC day to count, as in `2026-01-31`. The default is 29 days before `until`.
          schema: { type: string }
        - name: until
          in: query
          description: The last UTC day to count. The default is today.
          schema: { type: string }
      responses:
        "200":
          description: Figures that cover every change acknowledged before the call.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Stats" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/freezes:
    post:
      operationId: freeze
      tags: [incidents]
      x-roles: [admin]
      summary: Freeze an agent, a tool or the workspace
      description: |
        Until it is thawed, nothing under it can be approved, allowed, claimed or redeemed, and a closed
        approval withholds its `resume`. Rejecting, cancelling and revoking still work.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/FreezeRequest" }
      responses:
        "200":
          description: The freeze that was already in force on the same thing.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Freeze" }
        "201":
          description: The freeze.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Freeze" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listFreezes
      tags: [incidents]
      x-roles: [reviewer, viewer, admin]
      summary: List the freezes in force
      responses:
        "200":
          description: Every freeze, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/FreezeList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/freezes/{id}:
    delete:
      operationId: thaw
      tags: [incidents]
      x-roles: [admin]
      summary: End a freeze
      description: The freeze of a restore is 409 `in_doubt` while approvals from before it are pending or unclaimed.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "204": { description: Thawed. }
        default: { $ref: "#/components/responses/Problem" }

  /v1/rejections:
    post:
      operationId: rejectApprovals
      tags: [incidents]
      x-roles: [reviewer, admin]
      summary: Reject the pending approvals that match a filter
      description: |
        Nothing in a matching batch runs. Where the caller cannot reject all of it, it is cancelled.
        One call closes up to 1,000, oldest first, and is safe to repeat. There is no bulk approval.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/RejectionRequest" }
      responses:
        "200":
          description: What was closed, or in a dry run would be.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/RejectionReport" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/events:
    get:
      operationId: listEvents
      tags: [events]
      x-roles: [viewer, admin]
      summary: Read or follow the workspace's sealed events
      description: |
        Events are numbered from 1 with no gap. With `Accept: text/event-stream` the reply is a
        server-sent stream: `id` is the number, `event` the type and `data` the event.
      parameters:
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Limit"
        - name: Last-Event-ID
          in: header
          description: Takes the place of `after` when a stream reconnects.
          schema: { type: integer, format: int64, minimum: 0 }
          x-go-type-skip-optional-pointer: false
      responses:
        "200":
          description: One page, or the stream.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/EventPage" }
            text/event-stream:
              schema: { type: string }
        default: { $ref: "#/components/responses/Problem" }

  /v1/audit/checkpoint:
    get:
      operationId: getCheckpoint
      tags: [events]
      x-roles: [viewer, admin]
      summary: Sign the head of the workspace's chain
      responses:
        "200":
          description: A checkpoint that covers every change acknowledged before the call.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Checkpoint" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/audit/export:
    get:
      operationId: exportAudit
      tags: [events]
      x-roles: [viewer, admin]
      summary: Stream the workspace's chain, with its content
      description: |
        Each line is an event, with `salt` and `content` unless it has none or that was erased. The last line
        is `{"checkpoint": ...}`, and an export without it was cut off. Content in which the policy masks
        anything is left out, and its line has `"withheld": true`.
      responses:
        "200":
          description: JSON Lines.
          headers:
            X-Total-Events:
              schema: { type: integer, format: int64 }
          content:
            application/jsonl: {}
        default: { $ref: "#/components/responses/Problem" }

  /v1/erasures:
    post:
      operationId: eraseApprovals
      tags: [erasure]
      x-roles: [admin]
      summary: Erase the content of closed approvals, for good
      description: |
        Pending and held approvals keep their content, and are reported. It is safe to repeat.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ErasureRequest" }
      responses:
        "200":
          description: What was erased, or in a dry run would be.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ErasureReport" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/holds:
    post:
      operationId: placeHold
      tags: [erasure]
      x-roles: [admin]
      summary: Keep approvals from erasure, later ones included
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/HoldRequest" }
      responses:
        "201":
          description: The hold.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Hold" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listHolds
      tags: [erasure]
      x-roles: [admin]
      summary: List legal holds
      responses:
        "200":
          description: Every hold, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/HoldList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/holds/{id}:
    delete:
      operationId: releaseHold
      tags: [erasure]
      x-roles: [admin]
      summary: Release a legal hold
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "204": { description: Released. }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks:
    post:
      operationId: createWebhook
      tags: [webhooks]
      x-roles: [admin]
      summary: Register an endpoint
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/WebhookRequest" }
      responses:
        "201":
          description: The endpoint, with the only sight of its secret.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Webhook" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listWebhooks
      tags: [webhooks]
      x-roles: [admin]
      summary: List endpoints
      responses:
        "200":
          description: Every endpoint, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/WebhookList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}:
    get:
      operationId: getWebhook
      tags: [webhooks]
      x-roles: [admin]
      summary: Read an endpoint
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": { $ref: "#/components/responses/Webhook" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteWebhook
      tags: [webhooks]
      x-roles: [admin]
      summary: Delete an endpoint, and give up its undelivered events
      description: Its unsent callbacks wait three days for another endpoint that covers their URL.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "204": { description: Deleted. }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}/rotate:
    post:
      operationId: rotateWebhookSecret
      tags: [webhooks]
      x-roles: [admin]
      summary: Replace an endpoint's secret
      description: The reply is the only sight of the new secret. The old one also signs for 24 hours.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": { $ref: "#/components/responses/Webhook" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}/enable:
    post:
      operationId: enableWebhook
      tags: [webhooks]
      x-roles: [admin]
      summary: Enable an endpoint that its receiver disabled with 410
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "200": { $ref: "#/components/responses/Webhook" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}/deliveries:
    get:
      operationId: listDeliveries
      tags: [webhooks]
      x-roles: [admin]
      summary: Read an endpoint's delivery log, newest first
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: status
          in: query
          description: "`pending`, `succeeded` or `failed`."
          schema: { type: string }
        - name: approval_id
          in: query
          schema: { type: string }
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeliveryPage" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/webhooks/{id}/deliveries/{delivery_id}/replay:
    post:
      operationId: replayDelivery
      tags: [webhooks]
      x-roles: [admin]
      summary: Send a delivery again, now
      description: It keeps its `webhook-id`, and its retries start afresh.
      parameters:
        - $ref: "#/components/parameters/ID"
        - name: delivery_id
          in: path
          required: true
          schema: { type: string }
      responses:
        "202":
          description: The delivery, pending again.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Delivery" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/channels:
    post:
      operationId: createChannel
      tags: [channels]
      x-roles: [admin]
      summary: Set up a place where people are told of approvals
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ChannelRequest" }
      responses:
        "201": { $ref: "#/components/responses/Channel" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listChannels
      tags: [channels]
      x-roles: [admin]
      summary: List channels
      responses:
        "200":
          description: Every channel, by name.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ChannelList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/channels/{id}:
    get:
      operationId: getChannel
      tags: [channels]
      x-roles: [admin]
      summary: Read a channel
      parameters:
        - $ref: "#/components/parameters/ChannelID"
      responses:
        "200": { $ref: "#/components/responses/Channel" }
        default: { $ref: "#/components/responses/Problem" }
    patch:
      operationId: updateChannel
      tags: [channels]
      x-roles: [admin]
      summary: Change where a channel sends, or whether it is a default
      description: Unsent notices go to the new destination, and are tried at once.
      parameters:
        - $ref: "#/components/parameters/ChannelID"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ChannelUpdate" }
      responses:
        "200": { $ref: "#/components/responses/Channel" }
        default: { $ref: "#/components/responses/Problem" }
    delete:
      operationId: deleteChannel
      tags: [channels]
      x-roles: [admin]
      summary: Delete a channel, and give up its unsent notices
      parameters:
        - $ref: "#/components/parameters/ChannelID"
      responses:
        "204": { description: Deleted. }
        default: { $ref: "#/components/responses/Problem" }

  /v1/channels/{id}/test:
    post:
      operationId: testChannel
      tags: [channels]
      x-roles: [admin]
      summary: Send a test message now
      description: It is 424 `channel_failed`, with the cause, unless the service took the message for every recipient.
      parameters:
        - $ref: "#/components/parameters/ChannelID"
      responses:
        "200": { $ref: "#/components/responses/Channel" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/me:
    get:
      operationId: getMe
      tags: [principals]
      x-roles: [agent, reviewer, viewer, admin]
      summary: Who the key belongs to
      responses:
        "200": { $ref: "#/components/responses/Principal" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/principals:
    get:
      operationId: listPrincipals
      tags: [principals]
      x-roles: [admin]
      summary: List the workspace's agents and people
      responses:
        "200":
          description: Every principal, by name.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PrincipalList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/principals/{name}:
    patch:
      operationId: updatePrincipal
      tags: [principals]
      x-roles: [admin]
      summary: Change a principal's email, owner or groups, or disable it
      parameters:
        - name: name
          in: path
          required: true
          schema: { type: string }
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/PrincipalUpdate" }
      responses:
        "200": { $ref: "#/components/responses/Principal" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/keys:
    post:
      operationId: createKey
      tags: [principals]
      x-roles: [admin]
      summary: Make a key, and its principal if that is new
      description: An existing name with another role, email or owner is 409 `principal_conflict`, and so is a disabled principal.
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/KeyRequest" }
      responses:
        "201":
          description: The key, with the only sight of `key`.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Key" }
        default: { $ref: "#/components/responses/Problem" }
    get:
      operationId: listKeys
      tags: [principals]
      x-roles: [admin]
      summary: List keys, revoked ones included
      responses:
        "200":
          description: Every key, oldest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/KeyList" }
        default: { $ref: "#/components/responses/Problem" }

  /v1/keys/{id}:
    delete:
      operationId: revokeKey
      tags: [principals]
      x-roles: [admin]
      summary: Revoke a key
      description: It stops working on every replica within 2 seconds, open waits and streams included.
      parameters:
        - $ref: "#/components/parameters/ID"
      responses:
        "204": { description: "Revoked, now or earlier." }
        default: { $ref: "#/components/responses/Problem" }

  /.well-known/jwks.json:
    get:
      operationId: getPublicKeys
      tags: [receipts]
      security: []
      summary: The public keys that sign receipts and checkpoints
      responses:
        "200":
          description: The current key, the next one, and then the retired ones.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/PublicKeySet" }
        default: { $ref: "#/components/responses/Problem" }

  /healthz:
    get:
      operationId: getHealth
      tags: [service]
      security: []
      summary: The process is up
      responses:
        "200": { $ref: "#/components/responses/Health" }
        default: { $ref: "#/components/responses/Problem" }

  /readyz:
    get:
      operationId: getReadiness
      tags: [service]
      security: []
      summary: The database can be written, and the replica is not stopping
      responses:
        "200": { $ref: "#/components/responses/Health" }
        default: { $ref: "#/components/responses/Problem" }

  /openapi.yaml:
    get:
      operationId: getOpenAPI
      tags: [service]
      security: []
      summary: This file
      responses:
        "200":
          description: The contract of the running release.
          content:
            application/yaml:
              schema: { type: object }
        default: { $ref: "#/components/responses/Problem" }

components:
  securitySchemes:
    bearerKey:
      type: http
      scheme: bearer

  parameters:
    ID:
      name: id
      in: path
      required: true
      schema: { type: string }
    ChannelID:
      name: id
      in: path
      required: true
      description: The channel's id, or its name in any letter case.
      schema: { type: string }
    Wait:
      name: wait
      in: query
      description: |
        Seconds (`30` or `30s`) to wait for as long as `next` is `wait`. Above 120 counts as 120.
        When the time is up, or the replica stops, the reply is the approval as it stands.
      schema: { type: string }
    Agent:
      name: agent
      in: query
      description: An agent's name, in any letter case.
      schema: { type: string }
    CreatedAfter:
      name: created_after
      in: query
      description: An RFC 3339 time, exclusive. A bare date is midnight UTC.
      schema: { type: string }
    After:
      name: after
      in: query
      description: Start after this event's number. The default is the beginning.
      schema: { type: integer, format: int64, minimum: 0 }
    Limit:
      name: limit
      in: query
      description: Items in a page. The default is 50; above 200 counts as 200.
      schema: { type: integer, minimum: 1 }
      x-go-type-skip-optional-pointer: false
    Cursor:
      name: cursor
      in: query
      description: The previous page's `next_cursor`.
      schema: { type: string }

  responses:
    Approval:
      description: The approval.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Approval" }
    Webhook:
      description: The endpoint.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Webhook" }
    Channel:
      description: The channel.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Channel" }
    Principal:
      description: The principal.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Principal" }
    PromptiseWait:
      description: There is no verdict yet.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/PromptiseWait" }
    Health:
      description: All is well.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Health" }
    Problem:
      description: |
        | status | codes |
        |---|---|
        | 400 | `invalid_json`, `duplicate_key`, `invalid_encoding` |
        | 401 | `unauthenticated` |
        | 403 | `forbidden`, `self_review`, `not_eligible` |
        | 404 | `not_found` |
        | 405 | `method_not_allowed` |
        | 408 | `request_timeout` |
        | 409 | `already_closed`, `already_settled`, `frozen`, `stale_version`, `still_pending`, `already_claimed`, `superseded`, `not_resumable`, `not_holder`, `outcome_conflict`, `erased`, `invalid_receipt`, `receipt_expired`, `receipt_mismatch`, `already_redeemed`, `ambiguous_agent`, `principal_conflict`, `webhook_disabled`, `channel_conflict`, `in_doubt` |
        | 413 | `body_too_large` |
        | 415 | `unsupported_media_type` |
        | 422 | `invalid_body`, `invalid_parameter` |
        | 424 | `channel_failed` |
        | 429 | `too_many_pending`, `too_many_repeats`, `rate_limited` |
        | 500 | `internal` |
        | 503 | `unavailable` |

        Any call with a key can be shed: with `rate_limited` when its principal is over its rate or
        its share of the replica, and with `unavailable` when the replica is full.
      headers:
        Retry-After:
          description: Seconds to wait before trying again, on 429 and 503.
          schema: { type: integer }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }

  schemas:
    Text:
      description: Free text, kept exactly, NUL and lone surrogates included.
      type: string
    RawValue:
      description: Any JSON, kept as sent.
      nullable: true
      x-go-type: json.RawMessage
      x-omitempty: true
    RawObject:
      description: A JSON object, kept as sent, with its key order and its numbers' spelling.
      type: object
      x-go-type: json.RawMessage
    RawList:
      description: A JSON array, kept as sent.
      type: array
      items: {}
      x-go-type: json.RawMessage
    DecisionType:
      type: string
      enum: [approve, edit, reject, respond]
    Role:
      type: string
      enum: [agent, reviewer, viewer, admin]

    ApprovalRequest:
      description: |
        Send either `interrupt`, or `interrupt_id` with `action_requests` and `review_configs`.
        Every key may also be spelt in camelCase. Actions and configs in camelCase are answered in
        LangChain's JavaScript spelling.

        `options`, `response_schema`, `approve_value` and `reject_value` only go with a raw interrupt. The
        last two are what it is resumed with, and each makes that decision allowed.
      type: object
      required: [thread_id]
      properties:
        thread_id: { type: string, minLength: 1, maxLength: 512 }
        interrupt_id: { type: string, minLength: 1, maxLength: 512 }
        action_requests:
          type: array
          minItems: 1
          maxItems: 256
          items: { $ref: "#/components/schemas/ActionRequest" }
        review_configs:
          description: Matched to actions by position when the lists line up name for name, otherwise by name.
          type: array
          items: { $ref: "#/components/schemas/ReviewConfig" }
        interrupt: { $ref: "#/components/schemas/Interrupt" }
        options: { $ref: "#/components/schemas/RawList" }
        response_schema: { $ref: "#/components/schemas/RawObject" }
        approve_value: { $ref: "#/components/schemas/RawValue" }
        reject_value: { $ref: "#/components/schemas/RawValue" }
        dialect:
          description: Detected when left out. See `dialect` on the approval.
          type: string
        expires_in:
          description: Seconds until it expires. The default is 7 days.
          type: integer
          minimum: 1
          maximum: 7776000
        valid_for:
          description: Seconds that a decision may stay unclaimed before it goes stale. The default is no limit.
          type: integer
          minimum: 1
          maximum: 7776000
        requested_for:
          description: The name or email of the person the agent acts for. That person cannot decide.
          type: string
          maxLength: 512
        labels:
          type: object
          maxProperties: 32
          additionalProperties: { type: string, maxLength: 512 }
        metadata: { $ref: "#/components/schemas/RawValue" }
        context: { $ref: "#/components/schemas/Text" }
        callback_url:
          description: Gets the closing event. It must lie under an endpoint registered for this agent or for all.
          type: string
          maxLength: 2048
    Interrupt:
      description: |
        The framework's whole interrupt, untouched. In the LangGraph family that is `id`, `value` and any
        `response_schema`. Otherwise it is Pydantic AI's deferred requests, OpenAI Agents' interruptions or
        Vercel AI's content, and `interrupt_id` defaults to a hash of the call ids. Unknown keys are ignored.
      x-go-type: json.RawMessage
    ActionRequest:
      description: |
        A tool call needs `args`, a question `question`, and any but a node at the stage `after` needs `result`.
        A node is a static breakpoint: it stands alone, and its `args` are the graph's state.
      type: object
      required: [name]
      properties:
        name: { type: string, minLength: 1, maxLength: 512 }
        bare_name:
          description: For a tool in a namespace, such as `drafts.delete`, what follows the namespace. Rules that deny, review or mask match it too.
          type: string
          maxLength: 512
        args: { $ref: "#/components/schemas/RawObject" }
        description: { $ref: "#/components/schemas/Text" }
        tool_call_id: { type: string, maxLength: 16384 }
        kind:
          description: The default is `tool`.
          type: string
          x-extensible-enum: [tool, task, agent, node, question]
        stage:
          description: The default is `before`.
          type: string
          x-extensible-enum: [before, after]
        result: { $ref: "#/components/schemas/RawValue" }
        question: { $ref: "#/components/schemas/RawValue" }
        options: { $ref: "#/components/schemas/RawList" }
        response_schema: { $ref: "#/components/schemas/RawObject" }
        routes:
          description: The nodes that a reviewer may send a breakpoint on to.
          type: array
          items: { type: string }
    ReviewConfig:
      description: An edit must satisfy `args_schema` in what it changes. That is a JSON Schema of any draft, which can refer only to itself.
      type: object
      required: [action_name, allowed_decisions]
      properties:
        action_name: { type: string }
        allowed_decisions:
          type: array
          minItems: 1
          items: { $ref: "#/components/schemas/DecisionType" }
        args_schema: { $ref: "#/components/schemas/RawObject" }

    Approval:
      description: |
        Once `erased_at` is set, only facts are left: the dialect, the caller's ids, the actions and
        the labels are empty, there is no digest, and each decision has only its type.
      type: object
      required:
        [id, status, next, agent, dialect, thread_id, interrupt_id, version, action_requests,
         review_configs, decisions, decided_by, labels, created_at, expires_at]
      properties:
        id: { type: string, example: apr_01jfx3q0z8m4v6k2t9c7d5b1ne }
        status:
          description: More may be added. Branch on `next`.
          type: string
          x-extensible-enum: [pending, decided, expired, cancelled, superseded, revoked, stale]
        next:
          description: What the agent does now. Unless `redacted` is set, it is `resume` exactly when `resume` is present.
          type: string
          enum: [wait, resume, stop]
        agent: { type: string }
        dialect:
          description: The spelling of `resume`.
          type: string
          x-extensible-enum:
            [langchain, langchain-js, langchain-dual, langchain-per-call, question, breakpoint, langcrew, agent-inbox,
             pydantic-ai, openai-agents, openai-agents-js, vercel-ai, promptise]
        thread_id: { type: string }
        interrupt_id: { type: string }
        digest:
          description: A hash of all that a decision rests on.
          type: string
          pattern: "^sha256:[0-9a-f]{64}$"
        version:
          description: Starts at 1, and rises only when the content under review changes.
          type: integer
          minimum: 1
        action_requests:
          description: As they were asked, except that while it is pending an edited action has the edit's arguments or result.
          type: array
          items: { $ref: "#/components/schemas/Action" }
        review_configs:
          description: One for each action, in order, with only the decisions that the policy leaves.
          type: array
          items: { $ref: "#/components/schemas/ReviewConfig" }
        decisions:
          description: What was decided, one for each action. Empty until all are.
          type: array
          items: { $ref: "#/components/schemas/Decision" }
        decided_by:
          description: People's names, `rule:NAME` for a rule, and `rule:grant:ID` for a grant. No principal's name begins with `rule:`.
          type: array
          items: { type: string }
        policy_version:
          description: The policy that it was created under. Absent when there was none.
          type: integer
        reviews:
          description: One for each action, when there is a policy.
          type: array
          items: { $ref: "#/components/schemas/Review" }
        grant_offers:
          description: While it is pending, one for each action with which the caller could give a grant. It needs no policy.
          type: array
          items: { $ref: "#/components/schemas/GrantOffer" }
        grants_not_offered:
          description: While it is pending, one for each action that the caller may decide, but without a grant.
          type: array
          items: { $ref: "#/components/schemas/GrantNotOffered" }
        grants:
          description: The grants that people gave with their decisions on it. Agents' keys and webhooks do not get this.
          type: array
          items: { $ref: "#/components/schemas/GivenGrant" }
        grant_uses:
          description: One for each action that a grant approved.
          type: array
          items: { $ref: "#/components/schemas/GrantUse" }
        earlier:
          description: The agent's earlier asks for the same tool and arguments, newest first. Up to 5 for each action.
          type: array
          items: { $ref: "#/components/schemas/EarlierAsk" }
        frozen:
          description: A freeze covers it.
          type: boolean
        redacted:
          description: Some values read `[redacted]`, and there is neither `resume` nor `digest`.
          type: boolean
        resume: { $ref: "#/components/schemas/RawValue" }
        receipts:
          description: Only in a claim's reply. One for each action, null unless it was approved or edited, and has something to run.
          type: array
          items: { type: string, nullable: true }
        execution:
          description: How far the approved actions have got. Absent when there is nothing to run.
          type: string
          x-extensible-enum: [unclaimed, unknown, reported]
        outcomes:
          description: One for each action, once claimed.
          type: array
          items: { $ref: "#/components/schemas/Outcome" }
        valid_for: { type: integer }
        requested_for: { type: string }
        labels:
          type: object
          additionalProperties: { type: string }
        metadata: { $ref: "#/components/schemas/RawValue" }
        context: { $ref: "#/components/schemas/Text" }
        callback_url: { type: string }
        cancelled_by: { type: string }
        cancel_reason: { $ref: "#/components/schemas/Text" }
        revoked_by: { type: string }
        revoke_reason: { $ref: "#/components/schemas/Text" }
        superseded_by:
          description: The approval that took this one's place under the same names.
          type: string
        created_at: { type: string, format: date-time }
        expires_at: { type: string, format: date-time }
        closed_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
        claimed_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
        revoked_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
        stale_at:
          description: When the decision goes, or went, stale. Absent once it is claimed in time.
          type: string
          format: date-time
          x-go-type-skip-optional-pointer: false
        erased_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
    Review:
      description: Where one action stands under the policy.
      type: object
      required: [rules, votes]
      properties:
        rules:
          description: Those that it was asked under, which are several if an expression failed, then each that an edit added. It must satisfy them all.
          type: array
          items: { $ref: "#/components/schemas/ReviewRule" }
        votes:
          description: The votes that stand, one for each person.
          type: array
          items: { $ref: "#/components/schemas/Vote" }
        decision: { $ref: "#/components/schemas/Decision" }
        decided_by:
          description: Present, with `decision`, once this action is settled.
          type: array
          items: { type: string }
        edited_by: { type: string }
        original_args: { $ref: "#/components/schemas/RawObject" }
        original_result: { $ref: "#/components/schemas/RawValue" }
        can_decide:
          description: The action is open, and the caller may vote on it. Elsewhere the caller sends null.
          type: boolean
    ReviewRule:
      type: object
      required: [effect]
      properties:
        name:
          description: Absent when no rule matched.
          type: string
        effect:
          description: What happened here. An `allow` rule that went to a person reads `review`, with a `note`.
          type: string
          x-extensible-enum: [allow, deny, review]
        note:
          description: Why this differs from what the rule says, what a budget had spent, or which expressions failed. The first of the rules that a failure led to has it.
          type: string
        reviewers:
          description: The groups whose members may vote, with those that it has escalated to. Absent when any reviewer may.
          type: array
          items: { type: string }
        quorum: { type: integer }
        votes_needed:
          description: How many more people must agree. Absent when none.
          type: integer
        self_review: { type: boolean }
        on_timeout:
          type: string
          x-extensible-enum: [allow]
    Vote:
      type: object
      required: [by, type, version, at]
      properties:
        by: { type: string }
        type: { $ref: "#/components/schemas/DecisionType" }
        message: { $ref: "#/components/schemas/Text" }
        value: { $ref: "#/components/schemas/RawValue" }
        goto: { type: string }
        version:
          description: The version that the person saw.
          type: integer
        at: { type: string, format: date-time }
    EarlierAsk:
      type: object
      required: [action, approval_id, created_at, result]
      properties:
        action:
          description: The position, in this approval, of the action that repeats it.
          type: integer
        approval_id: { type: string }
        created_at: { type: string, format: date-time }
        result:
          description: What was decided, or else that approval's status. A rejection shows whatever became of its batch.
          type: string
          x-extensible-enum: [approved, edited, rejected, responded, pending, expired, cancelled, superseded, revoked, stale]
        by:
          description: Who decided that action, or else who cancelled its approval.
          type: array
          items: { type: string }
        message: { $ref: "#/components/schemas/Text" }
        edited_args: { $ref: "#/components/schemas/RawObject" }
        outcome:
          description: Present if it was claimed to be run, or is reported to have run.
          type: string
          x-extensible-enum: [succeeded, failed, unknown]
    Outcome:
      type: object
      required: [action, status, redeemed, flagged]
      properties:
        action: { type: integer }
        status:
          description: With no report, an approved action is `unknown` and any other is `not_approved`, unless it has nothing to run.
          type: string
          x-extensible-enum: [succeeded, failed, unknown, not_approved, nothing_to_run]
        detail: { $ref: "#/components/schemas/Text" }
        redeemed: { type: boolean }
        flagged:
          description: It is reported to have run, and was not approved.
          type: boolean
    Action:
      description: |
        A plain question is named `question`, has empty `args`, and holds what was asked in `question`.
        Agents' keys and webhooks get a `result`, and its `description`, only once it is accepted and released.
      type: object
      required: [name, args]
      properties:
        name: { type: string }
        bare_name:
          description: The name without its namespace, if it has one.
          type: string
        args: { $ref: "#/components/schemas/RawObject" }
        description: { $ref: "#/components/schemas/Text" }
        tool_call_id: { type: string }
        kind:
          description: Absent for a tool call.
          type: string
          x-extensible-enum: [task, agent, node, question]
        stage:
          description: Absent before the call.
          type: string
          x-extensible-enum: [after]
        result: { $ref: "#/components/schemas/RawValue" }
        question: { $ref: "#/components/schemas/RawValue" }
        options: { $ref: "#/components/schemas/RawList" }
        response_schema: { $ref: "#/components/schemas/RawObject" }
        routes:
          type: array
          items: { type: string }
        approve_value: { $ref: "#/components/schemas/RawValue" }
        reject_value: { $ref: "#/components/schemas/RawValue" }
        edit_merges:
          description: The framework merges an edit over the arguments, so an edit cannot remove a key.
          type: boolean
    Thread:
      type: object
      required: [thread_id, approvals, open]
      properties:
        thread_id: { type: string }
        approvals:
          description: One page, oldest first.
          type: array
          items: { $ref: "#/components/schemas/Approval" }
        open:
          description: The ids of those that are pending, on any page. At most 1,000.
          type: array
          items: { type: string }
        next_cursor: { type: string }
    PromptiseWait:
      type: object
      required: [request_id, approval_id]
      properties:
        request_id: { type: string }
        approval_id: { type: string }
    PromptiseVerdict:
      type: object
      required: [request_id, approved]
      properties:
        request_id: { type: string }
        approved: { type: boolean }
        modified_arguments: { $ref: "#/components/schemas/RawObject" }
        reviewer_id: { type: string }
        reason: { type: string }
    ApprovalPage:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Approval" }
        next_cursor:
          description: Absent on the last page.
          type: string

    DecisionRequest:
      description: |
        Send `decisions`, or for a single action a short `reply`: a word such as `yes` or `no`, a boolean, or
        `{"approved": ...}` with `reason`, `modified_args` or `modified_result`. Where the action only allows
        `respond`, the reply is the answer itself.
      type: object
      properties:
        reply: { $ref: "#/components/schemas/RawValue" }
        decisions:
          description: One for each action, in order. Null where the action is settled, or is not the caller's to decide.
          type: array
          items:
            nullable: true
            allOf: [{ $ref: "#/components/schemas/Decision" }]
        version:
          description: The version that the person saw. A stale one is 409. Under a quorum, all but rejections need it.
          type: integer
          minimum: 1
          x-go-type-skip-optional-pointer: false
        grant: { $ref: "#/components/schemas/GrantTerms" }
    Decision:
      description: |
        `edit` needs `edited_action` (or `editedAction`), or after a call `edited_result`. `respond` needs
        `message` or `value`, and `reject` may have a message. At a breakpoint, `approve` and `edit` may have
        `goto`. A field that does not belong to the type is refused.
      type: object
      x-go-type-skip-optional-pointer: false
      required: [type]
      properties:
        type: { $ref: "#/components/schemas/DecisionType" }
        edited_action: { $ref: "#/components/schemas/EditedAction" }
        edited_result: { $ref: "#/components/schemas/RawValue" }
        value: { $ref: "#/components/schemas/RawValue" }
        goto: { type: string }
        message: { $ref: "#/components/schemas/Text" }
    EditedAction:
      description: Replaces all arguments, or at a breakpoint the keys that it has. `name` may be left out, and may not change.
      type: object
      x-go-type-skip-optional-pointer: false
      required: [args]
      properties:
        name: { type: string }
        args: { $ref: "#/components/schemas/RawObject" }
    ClaimRequest:
      type: object
      required: [holder]
      properties:
        holder:
          description: Random, new for each attempt to run, and never stored by the agent.
          type: string
          minLength: 1
          maxLength: 512
    CancelRequest:
      type: object
      properties:
        reason: { $ref: "#/components/schemas/Text" }
    RevokeRequest:
      type: object
      properties:
        reason: { $ref: "#/components/schemas/Text" }
    OutcomeRequest:
      type: object
      required: [holder, outcomes]
      properties:
        holder:
          description: The one that claimed it.
          type: string
        outcomes:
          description: Only for actions whose tool was called.
          type: array
          minItems: 1
          items: { $ref: "#/components/schemas/OutcomeReport" }
    OutcomeReport:
      type: object
      required: [action, status]
      properties:
        action:
          description: Its position, from 0.
          type: integer
          minimum: 0
        status: { type: string, enum: [succeeded, failed] }
        detail: { $ref: "#/components/schemas/Text" }

    GrantTerms:
      description: |
        Asks that the agent's later calls of this kind be approved without a person. Every key is optional.
        Show the person the approval's `grant_offers` before you send it.
      type: object
      x-go-type-skip-optional-pointer: false
      properties:
        covers:
          description: "`same` (the default) is equal arguments, and `similar` is what the offer's `similar` says."
          type: string
          x-extensible-enum: [same, similar]
        scope:
          description: "`thread` (the default) is this approval's thread, and `agent` is any thread of its agent."
          type: string
          x-extensible-enum: [thread, agent]
        seconds:
          description: How long it lasts, up to the least `max_seconds` of the approved actions. The default is an hour, or that limit if it is shorter.
          type: integer
          minimum: 1
          maximum: 86400
        uses:
          description: How many later calls it may approve. The default is any number.
          type: integer
          minimum: 1
          maximum: 1000000
        waiting:
          description: It also approves the requests that it covers and that are already waiting, oldest first.
          type: boolean
    GrantOffer:
      description: What the caller could grant by approving one action. `same` and `similar` each complete "Allow the agent to make ...".
      type: object
      required: [action, same, max_seconds]
      properties:
        action:
          description: Its position, from 0.
          type: integer
        same: { type: string }
        similar:
          description: Absent where nothing wider is safe.
          type: string
        why_not_similar:
          description: Present when `similar` is not.
          type: string
        max_seconds:
          description: The longest that a grant for this action may last.
          type: integer
    GrantNotOffered:
      type: object
      required: [action, reason]
      properties:
        action: { type: integer }
        reason: { type: string }
    GivenGrant:
      type: object
      required: [id, action, by, sentence]
      properties:
        id: { type: string }
        action:
          description: The position of the action that it was given with. Actions that would get equal grants share the first one's.
          type: integer
        by: { type: string }
        sentence: { type: string }
    GrantUse:
      type: object
      required: [action, grant_id, given_by]
      properties:
        action: { type: integer }
        grant_id: { type: string }
        given_by: { type: string }
    Grant:
      description: One person's standing approval of one agent's calls of one tool.
      type: object
      required: [id, agent, given_by, approval_id, tool, covers, scope, used, status, created_at, expires_at]
      properties:
        id: { type: string, example: grt_01jfx3q0z8m4v6k2t9c7d5b1ne }
        agent: { type: string }
        given_by: { type: string }
        approval_id:
          description: The approval that it was given with.
          type: string
        tool: { type: string }
        covers:
          type: string
          x-extensible-enum: [same, similar]
        scope:
          type: string
          x-extensible-enum: [thread, agent]
        thread_id:
          description: Only for the scope `thread`. Absent once its approval is erased.
          type: string
        sentence:
          description: All that it allows, as its giver agreed to it. Absent once its approval is erased.
          type: string
        rule:
          description: The review rule that it stands under. Absent when no rule matched.
          type: string
        uses:
          description: How many calls it may approve. Absent for any number.
          type: integer
        used:
          description: How many it has approved.
          type: integer
        status:
          description: Anything but `active` says why it has ended.
          type: string
          x-extensible-enum:
            [active, expired, used_up, revoked, decision_revoked, giver_changed, agent_changed, rule_changed, erased, restored]
        created_at: { type: string, format: date-time }
        expires_at: { type: string, format: date-time }
        ended_at:
          description: Present if something ended it early. A grant that expired or was used up has none.
          type: string
          format: date-time
          x-go-type-skip-optional-pointer: false
        ended_by:
          description: The person whose change ended it, if there was one.
          type: string
    GrantPage:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Grant" }
        next_cursor:
          description: Absent on the last page.
          type: string

    Policy:
      type: object
      required: [version, source, document, warnings]
      properties:
        version: { type: integer }
        source:
          description: The document as it was sent, comments included.
          type: string
        document: { $ref: "#/components/schemas/RawObject" }
        warnings:
          description: What is valid, and probably not meant.
          type: array
          items: { type: string }
        applied_by: { type: string }
        applied_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
    PolicyTest:
      type: object
      required: [approvals, has_more, changes, reviews_saved, reviews_added, rules, overruled, overruled_count, newly_denied, warnings]
      properties:
        approvals:
          description: How many were replayed.
          type: integer
        has_more:
          description: Older ones were left out, by `limit` or for lack of time.
          type: boolean
        changes:
          description: |
            One for each of the six ways that a call can move among allowed, reviewed and denied, from what the policy of
            its day did to what the draft would have done. Every call of a batch that a rule cancels is denied. Freezes are
            left out of account, and a call that waited for `on_timeout` was reviewed.
          type: array
          items: { $ref: "#/components/schemas/PolicyTestChange" }
        reviews_saved:
          description: Approvals that went to a person, and that the draft would have settled.
          type: integer
        reviews_added:
          description: Approvals that a policy settled, and that the draft would have sent to a person.
          type: integer
        rules:
          description: Each rule in order, then one with no name for the actions that matched none.
          type: array
          items: { $ref: "#/components/schemas/PolicyTestRule" }
        overruled:
          description: Calls that the draft would have allowed, and that a person stopped or changed. At most 1,000.
          type: array
          items: { $ref: "#/components/schemas/OverruledCall" }
        overruled_count: { type: integer }
        newly_denied:
          description: How many calls that a person approved the draft would have denied.
          type: integer
        warnings:
          type: array
          items: { type: string }
    PolicyTestChange:
      type: object
      required: [from, to, count, examples]
      properties:
        from:
          type: string
          x-extensible-enum: [allowed, reviewed, denied]
        to:
          type: string
          x-extensible-enum: [allowed, reviewed, denied]
        count:
          description: How many calls moved this way.
          type: integer
        examples:
          description: The newest call for each tool and pair of rules. At most 50.
          type: array
          items: { $ref: "#/components/schemas/ChangedCall" }
    ChangedCall:
      type: object
      required: [approval_id, action, agent, tool, count]
      properties:
        approval_id: { type: string }
        action: { type: integer }
        agent: { type: string }
        tool: { type: string }
        from_rule:
          description: The rule of its day, if one matched.
          type: string
        to_rule:
          description: The draft's rule, if one matches.
          type: string
        count:
          description: How many calls it stands for, itself included.
          type: integer
    PolicyTestRule:
      type: object
      required: [effect, matched, failed, failures]
      properties:
        name: { type: string }
        effect: { type: string }
        matched:
          description: Actions that were held to it. After a failed expression, one action can be held to several rules.
          type: integer
        failed:
          description: Actions on which its expression failed.
          type: integer
        failures:
          description: Those actions, by cause.
          type: array
          items: { $ref: "#/components/schemas/PolicyTestFailure" }
    PolicyTestFailure:
      type: object
      required: [cause, count, example]
      properties:
        cause:
          description: Such as `missing key` or `wrong type`. It holds nothing of the call.
          type: string
        count: { type: integer }
        example: { $ref: "#/components/schemas/FailedCall" }
    FailedCall:
      description: The newest call on which an expression failed for one cause.
      type: object
      required: [approval_id, action, agent, tool]
      properties:
        approval_id: { type: string }
        action: { type: integer }
        agent: { type: string }
        tool: { type: string }
    OverruledCall:
      type: object
      required: [approval_id, action, agent, tool, rule, result, by]
      properties:
        approval_id: { type: string }
        action: { type: integer }
        agent: { type: string }
        tool: { type: string }
        rule: { type: string }
        result:
          type: string
          x-extensible-enum: [rejected, edited, responded, cancelled, revoked]
        by:
          type: array
          items: { type: string }
    PolicySuggestions:
      type: object
      required: [policy_version, approvals, source, proposals, skipped]
      properties:
        policy_version:
          description: The version that was added to, or 0 if there is no policy. Send it as `if_version` when you apply `source`.
          type: integer
        approvals:
          description: How many were read for evidence.
          type: integer
        source:
          description: "The policy's text with every proposal added. Without any it is unchanged, or `rules: []` if there is no policy."
          type: string
        proposals:
          description: At most 50, in order of how many reviews they would have saved.
          type: array
          items: { $ref: "#/components/schemas/ProposedRule" }
        skipped:
          description: The tools that people often decide and that got no proposal. At most 50, busiest first.
          type: array
          items: { $ref: "#/components/schemas/SkippedTool" }
    ProposedRule:
      type: object
      required: [name, tool, agents, yaml, summary, evidence]
      properties:
        name: { type: string }
        tool: { type: string }
        agents:
          type: array
          items: { type: string }
        yaml:
          description: The rule, as one entry of a list.
          type: string
        before:
          description: The review rule that it takes calls from, and stands directly ahead of. Absent at the end of the policy.
          type: string
        summary:
          description: The evidence in sentences.
          type: string
        evidence: { $ref: "#/components/schemas/RuleEvidence" }
    RuleEvidence:
      type: object
      required: [approved, threads, reviewers, later, hasty, never_refused, rubber_stamped, refused, first_at, last_at]
      properties:
        approved:
          description: Calls that people approved unchanged, and that the rule would have allowed, leaving its budget aside.
          type: integer
        threads: { type: integer }
        reviewers: { type: integer }
        later:
          description: Those of them that came after the calls that the rule was learned from.
          type: integer
        hasty:
          description: Those that were approved too fast to have been read.
          type: integer
        never_refused:
          description: Those that were approved by people who have never refused anything.
          type: integer
        rubber_stamped:
          description: Those that count under both `hasty` and `never_refused`.
          type: integer
        refused:
          description: The tool's calls that somebody refused, edited, answered or revoked. The rule allows none of them.
          type: integer
        first_at: { type: string, format: date-time }
        last_at: { type: string, format: date-time }
    SkippedTool:
      type: object
      required: [tool, approved, refused, reason]
      properties:
        tool: { type: string }
        approved: { type: integer }
        refused:
          description: Calls that were refused, edited, answered or revoked.
          type: integer
        reason: { type: string }

    Stats:
      type: object
      required: [since, until, backlog, total, tools, agents, reviewers, days, findings]
      properties:
        since: { type: string }
        until: { type: string }
        backlog: { $ref: "#/components/schemas/Backlog" }
        total: { $ref: "#/components/schemas/Tally" }
        tools:
          description: |
            The 500 with the most actions, busiest first. One agent can add at most 1,000 names to a day's figures.
          type: array
          items: { $ref: "#/components/schemas/Tally" }
        unlisted_actions:
          description: Actions that those two limits keep out of `tools`. They count everywhere else.
          type: integer
        agents:
          type: array
          items: { $ref: "#/components/schemas/Tally" }
        reviewers:
          description: Each person's own votes, counted on the day that they were cast.
          type: array
          items: { $ref: "#/components/schemas/Tally" }
        days:
          description: Each is named by its date. Days with nothing to count are left out.
          type: array
          items: { $ref: "#/components/schemas/Tally" }
        findings:
          type: array
          items: { $ref: "#/components/schemas/Finding" }
    Backlog:
      description: What is pending now, whatever the period.
      type: object
      required: [pending, oldest_seconds, by_age]
      properties:
        pending: { type: integer }
        oldest_seconds: { type: number, format: double }
        by_age:
          type: array
          items: { $ref: "#/components/schemas/BacklogAge" }
    BacklogAge:
      type: object
      required: [from_seconds, pending]
      properties:
        from_seconds:
          description: At least this old, and younger than the next.
          type: integer
        pending: { type: integer }
    Tally:
      description: |
        Actions, counted on the day that their approval closed. `allowed` and `denied` are the decisions of rules and
        grants, and the rates are shares of the rest.
      type: object
      required:
        [actions, allowed, denied, approved, edited, rejected, responded, expired, cancelled, withdrawn,
         saved_by_rules, saved_by_grants, approve_rate, edit_rate, reject_rate, expire_rate]
      properties:
        name: { type: string }
        actions: { type: integer }
        allowed: { type: integer }
        allowed_on_timeout:
          description: The part of `allowed` that waited for a person until the deadline.
          type: integer
        denied: { type: integer }
        saved_by_rules:
          description: Actions that a rule allowed or denied without asking anybody.
          type: integer
        saved_by_grants:
          description: The part of `allowed` that grants approved.
          type: integer
        approved: { type: integer }
        edited: { type: integer }
        rejected: { type: integer }
        responded: { type: integer }
        expired: { type: integer }
        cancelled:
          description: Cancelled by a person.
          type: integer
        withdrawn:
          description: Cancelled by the agent, or superseded.
          type: integer
        approve_rate: { type: number, format: double }
        edit_rate: { type: number, format: double }
        reject_rate: { type: number, format: double }
        expire_rate: { type: number, format: double }
        median_seconds:
          description: From the ask to people's decision, within 4.5% and a millisecond. Absent if none was timed.
          type: number
          format: double
        p90_seconds: { type: number, format: double }
        too_quick:
          description: |
            Votes to approve that came within 2 seconds of the ask, its last edit or the reviewer's previous approval.
          type: integer
    Finding:
      type: object
      required: [kind, name, detail]
      properties:
        kind:
          type: string
          x-extensible-enum: [nearly_always_approved, too_quick]
        name:
          description: The tool or the reviewer.
          type: string
        detail: { type: string }

    FreezeRequest:
      description: Name an agent, a tool or both, or else set `everything`.
      type: object
      properties:
        agent: { type: string }
        tool:
          description: An exact name. It freezes every batch that has this tool in it.
          type: string
        everything: { type: boolean }
        reason: { type: string, maxLength: 512 }
    Freeze:
      type: object
      required: [id, pending, created_by, created_at]
      properties:
        id: { type: string }
        agent: { type: string }
        tool: { type: string }
        everything: { type: boolean }
        reason: { type: string }
        pending:
          description: How many pending approvals it covers now.
          type: integer
        created_by: { type: string }
        created_at: { type: string, format: date-time }
    FreezeList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Freeze" }
    RejectionRequest:
      description: Give at least one filter, or else set `everything`. All that are given must match.
      type: object
      properties:
        agent: { type: string }
        tool: { type: string }
        thread_id: { type: string }
        labels:
          description: 'Each is `key:value`. Where either holds a colon, write the key as a JSON string, as in `"a:b":c`. A plain `a:b:c` matches both readings.'
          type: array
          items: { type: string }
        created_after: { type: string }
        created_before: { type: string }
        everything: { type: boolean }
        message: { $ref: "#/components/schemas/Text" }
        dry_run: { type: boolean }
    RejectionReport:
      type: object
      required: [dry_run, matched, rejected, cancelled, has_more, items]
      properties:
        dry_run: { type: boolean }
        matched:
          description: All the pending approvals that matched when the call began.
          type: integer
        rejected: { type: integer }
        cancelled: { type: integer }
        has_more:
          description: Some were left for another call.
          type: boolean
        items:
          type: array
          items: { $ref: "#/components/schemas/RejectionItem" }
    RejectionItem:
      type: object
      required: [id, agent, tools, result]
      properties:
        id: { type: string }
        agent: { type: string }
        tools:
          type: array
          items: { type: string }
        result:
          type: string
          x-extensible-enum: [rejected, cancelled]

    RedeemRequest:
      type: object
      required: [receipt, name, args]
      properties:
        receipt: { type: string }
        name: { type: string }
        args: { $ref: "#/components/schemas/RawObject" }
    Redemption:
      type: object
      required: [approval_id, action, name, agent, decided_by]
      properties:
        approval_id: { type: string }
        action: { type: integer }
        name: { type: string }
        agent: { type: string }
        decided_by:
          type: array
          items: { type: string }
    PublicKey:
      description: An Ed25519 JSON Web Key.
      type: object
      required: [kty, crv, x, kid, alg, use]
      properties:
        kty: { type: string }
        crv: { type: string }
        x: { type: string }
        kid: { type: string }
        alg: { type: string }
        use: { type: string }
    PublicKeySet:
      type: object
      required: [keys]
      properties:
        keys:
          type: array
          items: { $ref: "#/components/schemas/PublicKey" }

    Checkpoint:
      description: The signed head of a chain. Only `jws` is evidence; the first four fields repeat its claims.
      type: object
      required: [workspace, seq, hash, iat, jws, key]
      properties:
        workspace: { type: string }
        seq: { type: integer, format: int64 }
        hash: { type: string }
        iat: { type: integer, format: int64 }
        jws: { type: string }
        key: { $ref: "#/components/schemas/PublicKey" }
    CheckpointPayload:
      description: The body of the webhook `audit.checkpoint`. It is signed when sent.
      type: object
      required: [type, timestamp, data]
      properties:
        type: { type: string }
        timestamp: { type: string, format: date-time }
        data: { $ref: "#/components/schemas/Checkpoint" }

    ErasureRequest:
      description: Select in exactly one way.
      type: object
      properties:
        approval_ids:
          type: array
          maxItems: 1000
          items: { type: string }
        thread_id: { type: string }
        label:
          description: |
            `key:value`. Where either holds a colon, write the key as a JSON string, as in `"a:b":c`. A plain key ends at the
            first colon, and is 422 if the workspace has a label that it could mean instead.
          type: string
        dry_run: { type: boolean }
    ErasureReport:
      type: object
      required: [dry_run, erased, held, pending, items]
      properties:
        dry_run: { type: boolean }
        erased: { type: integer }
        held: { type: integer }
        pending: { type: integer }
        items:
          description: At most 1,000, with those that keep their content first.
          type: array
          items: { $ref: "#/components/schemas/ErasureItem" }
    ErasureItem:
      type: object
      required: [id, result]
      properties:
        id: { type: string }
        agent: { type: string }
        result:
          type: string
          x-extensible-enum: [erased, held, pending, already_erased, not_found]
    HoldRequest:
      description: Select in exactly one way.
      type: object
      required: [reason]
      properties:
        approval_ids:
          type: array
          maxItems: 1000
          items: { type: string }
        thread_id: { type: string }
        label:
          description: '`key:value`. Where either holds a colon, write the key as a JSON string, as in `"a:b":c`. A plain `a:b:c` matches both readings.'
          type: string
        everything: { type: boolean }
        reason: { type: string, minLength: 1, maxLength: 512 }
    Hold:
      type: object
      required: [id, approvals, reason, created_by, created_at]
      properties:
        id: { type: string }
        approvals: { type: integer, description: "How many approvals it covers now. Erased ones do not count." }
        approval_ids:
          type: array
          items: { type: string }
        thread_id: { type: string }
        label: { type: string }
        everything: { type: boolean }
        reason: { type: string }
        created_by:
          description: Empty when a command placed it.
          type: string
        created_at: { type: string, format: date-time }
    HoldList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Hold" }

    Event:
      description: One change. It holds facts and salted hashes, never content.
      type: object
      required: [seq, type, timestamp, workspace, actor, entrance, subject, details, prev_hash, hash]
      properties:
        seq: { type: integer, format: int64, minimum: 1 }
        type:
          type: string
          x-extensible-enum:
            [approval.created, approval.voted, approval.decided, approval.expired, approval.cancelled, approval.superseded,
             approval.claimed, approval.revoked, approval.stale, approval.redeemed, approval.reported,
             approval.reminded, approval.escalated, approval.notified, approval.notice_failed,
             channel.created, channel.updated, channel.deleted,
             approval.erased, approval.decision_refused, approval.redemption_refused,
             policy.applied, grant.given, grant.ended, freeze.placed, freeze.thawed,
             hold.placed, hold.released, signing_key.rotated, signing_key.withdrawn,
             principal.created, principal.updated, key.created, key.revoked,
             principal.bound, sign_in.started, sign_in.ended, sign_in.link_created,
             webhook.created, webhook.rotated, webhook.enabled, webhook.disabled, webhook.deleted,
             delivery.replayed, approval.callback_held, approval.callback_dropped, freeze.restore_ended]
        count:
          description: Only on a refusal in an approval's timeline, where it stands for its repeats too. How often it happened.
          type: integer
          format: int64
          minimum: 1
        timestamp: { type: string, format: date-time }
        workspace: { type: string }
        actor:
          description: The principal, rule or grant that made the change. Empty when the entrance is `command` or `system`.
          type: string
        entrance:
          description: "`command` is a command with access to the database, `policy` is a rule, and `system` is the service itself."
          type: string
          x-extensible-enum: [api, inbox, mcp, slack, command, policy, system]
        subject:
          description: The id of what changed, or a principal's name.
          type: string
        approval_id:
          description: The subject again, when it is an approval.
          type: string
        details: { $ref: "#/components/schemas/RawObject" }
        content_hash:
          description: A salted hash of the content that the change stored.
          type: string
        prev_hash: { type: string }
        hash: { type: string }
    EventPage:
      type: object
      required: [items, next_after, has_more]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Event" }
        next_after:
          description: The `after` for the next call, also when this page is empty.
          type: integer
          format: int64
        has_more: { type: boolean }

    WebhookRequest:
      type: object
      required: [url]
      properties:
        url: { type: string, maxLength: 2048 }
        events:
          description: Left out, it means all but `audit.checkpoint`. With an empty list the endpoint only serves callbacks.
          type: array
          items: { $ref: "#/components/schemas/WebhookEventType" }
          x-go-type-skip-optional-pointer: false
        agent:
          description: Only this agent's approvals.
          type: string
    WebhookEventType:
      type: string
      x-extensible-enum:
        [approval.created, approval.voted, approval.decided, approval.expired, approval.cancelled, approval.superseded,
         approval.claimed, approval.revoked, approval.stale, approval.redeemed, approval.reported,
         approval.reminded, approval.escalated, audit.checkpoint]
    Webhook:
      type: object
      required: [id, url, status, created_at]
      properties:
        id: { type: string }
        url: { type: string }
        events:
          description: Absent means all.
          type: array
          items: { $ref: "#/components/schemas/WebhookEventType" }
          x-go-type-skip-optional-pointer: false
        agent: { type: string }
        status:
          type: string
          x-extensible-enum: [enabled, disabled]
        secret:
          description: Only in the replies to creation and rotation.
          type: string
        created_at: { type: string, format: date-time }
    WebhookList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Webhook" }
    WebhookPayload:
      description: The body that a receiver gets, signed as Standard Webhooks specifies.
      type: object
      required: [type, timestamp, data]
      properties:
        type: { $ref: "#/components/schemas/WebhookEventType" }
        timestamp:
          description: When the event happened. `data` is the approval as it is when sent.
          type: string
          format: date-time
        data: { $ref: "#/components/schemas/Approval" }
    Delivery:
      type: object
      required: [id, webhook_id, type, callback, status, attempt_count, attempts, created_at]
      properties:
        id:
          description: Sent as the `webhook-id` header.
          type: string
        webhook_id: { type: string }
        type: { $ref: "#/components/schemas/WebhookEventType" }
        approval_id: { type: string }
        callback:
          description: It goes to the approval's `callback_url` and not to the endpoint's own URL.
          type: boolean
        status:
          type: string
          x-extensible-enum: [pending, succeeded, failed]
        attempt_count: { type: integer }
        attempts:
          description: The latest 50, oldest first.
          type: array
          items: { $ref: "#/components/schemas/DeliveryAttempt" }
        next_attempt_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
        created_at: { type: string, format: date-time }
    DeliveryAttempt:
      type: object
      required: [started_at, duration_ms]
      properties:
        started_at: { type: string, format: date-time }
        duration_ms: { type: integer, format: int64 }
        response_status: { type: integer }
        error:
          description: Why there was no response.
          type: string
    DeliveryPage:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Delivery" }
        next_cursor: { type: string }

    ChannelType:
      type: string
      x-extensible-enum: [email, slack, webhook]
    ChannelDestinations:
      description: |
        Up to 50 email addresses, or one Slack channel's id, or one URL. A request may give a single one as a string.
      type: array
      items: { type: string }
    ChannelRequest:
      type: object
      required: [name, type, to]
      properties:
        name:
          description: What policy rules call it. It ignores letter case, and never changes.
          type: string
          maxLength: 100
        type: { $ref: "#/components/schemas/ChannelType" }
        to: { $ref: "#/components/schemas/ChannelDestinations" }
        default:
          description: It gets whatever no rule routes.
          type: boolean
    ChannelUpdate:
      description: A field that is left out stays as it is.
      type: object
      properties:
        to: { $ref: "#/components/schemas/ChannelDestinations" }
        default: { type: boolean, x-go-type-skip-optional-pointer: false }
    Channel:
      type: object
      required: [id, name, type, to, default, status, waiting, created_at]
      properties:
        id: { type: string }
        name: { type: string }
        type: { $ref: "#/components/schemas/ChannelType" }
        to: { $ref: "#/components/schemas/ChannelDestinations" }
        default: { type: boolean }
        status:
          description: "`failing` when the latest attempt failed, or the service has not been set up for this type."
          type: string
          x-extensible-enum: [ok, failing]
        error:
          description: Why it is failing.
          type: string
        waiting:
          description: How many notices it has not been sent yet.
          type: integer
        secret:
          description: What signs a webhook. Only in the reply to its creation.
          type: string
        created_at: { type: string, format: date-time }
        last_sent_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
        failing_since: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
    NoticePayload:
      description: The body that a webhook channel gets, signed as Standard Webhooks specifies. It holds no argument.
      type: object
      required: [type, timestamp, data]
      properties:
        type:
          type: string
          x-extensible-enum: [notice.asked, notice.edited, notice.reminder, notice.escalation, notice.closed, notice.digest, notice.test]
        timestamp: { type: string, format: date-time }
        data:
          type: object
          required: [summary, url, workspace, channel]
          properties:
            summary:
              description: One line for people, with none of the agent's own text.
              type: string
            url:
              description: A link to the inbox.
              type: string
            workspace: { type: string }
            channel: { type: string }
            agent: { type: string }
            tools:
              description: The first ten, as the agent spelt them. A digest has the six most frequent.
              type: array
              items: { type: string }
            expires_at:
              description: A digest has the earliest.
              type: string
              format: date-time
            approval_id: { type: string }
            status: { type: string }
            count:
              description: How many approvals a digest stands for.
              type: integer
            escalated:
              description: How many of those have escalated.
              type: integer
    ChannelList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Channel" }
    Principal:
      type: object
      required: [name, role, workspace]
      properties:
        name: { type: string }
        role: { $ref: "#/components/schemas/Role" }
        workspace: { type: string }
        email: { type: string }
        owner:
          description: The name or email of the person who runs this agent, and so cannot decide for it.
          type: string
        slack_user:
          description: The id of the member of Slack whose clicks count as this person's.
          type: string
        groups:
          type: array
          items: { type: string }
        disabled:
          description: Its keys do not work, and its votes on open actions do not count.
          type: boolean
    PrincipalList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Principal" }
    PrincipalUpdate:
      description: A field that is left out stays as it is. An empty one is cleared.
      type: object
      properties:
        email: { type: string, maxLength: 512, x-go-type-skip-optional-pointer: false }
        owner: { type: string, maxLength: 512, x-go-type-skip-optional-pointer: false }
        slack_user: { type: string, x-go-type-skip-optional-pointer: false }
        groups:
          description: Replaces all of them.
          type: array
          items: { type: string }
          x-go-type-skip-optional-pointer: false
        add_groups:
          description: The principal joins these, and stays in those it has.
          type: array
          items: { type: string }
        remove_groups:
          description: The principal leaves these.
          type: array
          items: { type: string }
        disabled: { type: boolean, x-go-type-skip-optional-pointer: false }
    KeyRequest:
      type: object
      required: [name, role]
      properties:
        name: { type: string, minLength: 1, maxLength: 512 }
        role: { $ref: "#/components/schemas/Role" }
        email: { type: string, maxLength: 512 }
        owner: { type: string, maxLength: 512 }
        groups:
          description: The principal joins these, and stays in those it has.
          type: array
          items: { type: string }
    Key:
      type: object
      required: [id, name, role, hint, created_at]
      properties:
        id: { type: string }
        name:
          description: The principal's name.
          type: string
        role: { $ref: "#/components/schemas/Role" }
        hint:
          description: The key's first characters, to tell it from others.
          type: string
        key:
          description: Only in the reply to creation.
          type: string
        created_at: { type: string, format: date-time }
        revoked_at: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
    KeyList:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Key" }

    Health:
      type: object
      required: [status]
      properties:
        status: { type: string, example: ok }
    Problem:
      description: RFC 9457 problem details.
      type: object
      required: [type, title, status, code, detail]
      properties:
        type: { type: string }
        title: { type: string }
        status: { type: integer }
        code:
          description: Stable, and meant for programs.
          type: string
        detail:
          description: What is wrong, and how to mend it.
          type: string
        errors:
          type: array
          items: { $ref: "#/components/schemas/FieldError" }
        approval_status:
          description: The approval's status, on a 409 about one.
          type: string
        not_started:
          description: True on a 503 if the call was turned away before any work. It changed nothing, so even a redemption may be repeated.
          type: boolean
        request_id:
          description: Also in the `X-Request-Id` header and the service's log.
          type: string
    FieldError:
      type: object
      required: [pointer, detail]
      properties:
        pointer:
          description: A JSON pointer into the request body.
          type: string
        detail: { type: string }
