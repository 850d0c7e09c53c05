// The region that answers questions, one at a time. It needs neither cgc nor the graph, so a shell runs it alone.
import { or } from "xstate";
import { initialContext } from "./context.ts";
import { BUDGETS } from "./limits.ts";
import { parts } from "./parts.ts";

const error = ({ event }: { event: { error: unknown } }) => ({ error: event.error });
const output = <T>({ event }: { event: { output: T } }) => event.output;

const answerNext = {
  description: "The oldest question is answered first.",
  guard: "questionWaiting",
  target: "answering",
} as const;

export const engine = parts.createStateConfig({
  description: "What is being done about the questions.",
  initial: "dormant",
  on: {
    ASK: { description: "It waits for its turn.", actions: ["queueQuestion", "takeNext"] },
    WITHDRAW: { description: "Its asker has gone before its turn came.", actions: "dropQuestion" },
    SERVE: { description: "An agent may ask at any time from now on.", actions: ["noteServing", "takeNext"] },
  },
  states: {
    dormant: {
      id: "dormant",
      description: "No thread runs.",
      entry: "takeNext",
      on: {
        NEXT: { description: "There is work for one.", guard: or(["questionWaiting", "warmUpDue"]), target: "running" },
      },
    },

    running: {
      description: "A thread holds what has been read and parsed. Leaving this state ends it, wherever it is.",
      invoke: {
        id: "thread",
        src: "thread",
        input: ({ context }) => ({ usesCache: !context.engine.cacheTrouble, budgets: BUDGETS }),
      },
      initial: "standingBy",
      states: {
        standingBy: {
          description: "The thread is idle, and keeps no process alive.",
          entry: "takeNext",
          on: {
            NEXT: [
              answerNext,
              { description: "Get ready for the questions to come.", guard: "warmUpDue", target: "warming" },
            ],
          },
        },

        answering: {
          description: "Look at the files, parse what the question needs, and answer it.",
          invoke: {
            id: "answer",
            src: "answer",
            onDone: {
              description: "Its asker has the answer.",
              target: "standingBy",
              actions: { type: "finishQuestion", params: output },
            },
            onError: [
              {
                description: "A damaged cache is made again, once for each question.",
                guard: { type: "mayDiscardCache", params: error },
                target: "#discarding",
                actions: "spendTry",
              },
              {
                description: "Answer without a cache from now on.",
                guard: { type: "cacheFailed", params: error },
                target: "#dormant",
                actions: { type: "giveUpCache", params: error },
              },
              {
                description: "A question gets one more thread.",
                guard: { type: "mayRestartThread", params: error },
                target: "#dormant",
                actions: "spendTry",
              },
              {
                description: "Refuse it; the next one gets a new thread.",
                guard: { type: "threadLost", params: error },
                target: "#dormant",
                actions: { type: "refuseQuestion", params: error },
              },
              {
                description: "Refuse it, with the cause.",
                target: "standingBy",
                actions: { type: "refuseQuestion", params: error },
              },
            ],
          },
          after: {
            longestQuestion: { description: "It may never end.", target: "#dormant", actions: "timeOutQuestion" },
          },
          on: {
            WITHDRAW: {
              description: "Stop the thread, so that the next need not wait.",
              guard: "beingAnswered",
              target: "#dormant",
              actions: "dropQuestion",
            },
          },
        },

        warming: {
          description: "Parse the rest of the project into the cache.",
          invoke: {
            id: "warmUp",
            src: "warmUp",
            onDone: {
              description: "Once is enough: a question parses what has changed.",
              target: "standingBy",
              actions: "endWarmUp",
            },
            onError: {
              description: "The first question will say what is wrong.",
              target: "#dormant",
              actions: "endWarmUp",
            },
          },
          on: { NEXT: { ...answerNext, description: "A question does not wait for it." } },
        },
      },
    },

    discarding: {
      id: "discarding",
      description: "Delete the damaged cache.",
      invoke: {
        id: "discardCache",
        src: "discardCache",
        onDone: { description: "Start afresh.", target: "dormant" },
        onError: { description: "Do without it.", target: "dormant", actions: { type: "giveUpCache", params: error } },
      },
    },
  },
});

/** For a process that only asks, and so must start no check of cgc. */
export const engineAlone = parts.createMachine({
  id: "engine",
  context: ({ input }) => initialContext(input),
  ...engine,
});
