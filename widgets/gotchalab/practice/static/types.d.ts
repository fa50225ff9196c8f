// The views that Python sends to panels, for the type check. No browser loads this file.

/** Sends a request to Python. */
type Ask = (action: string, value?: unknown) => void;
type PanelContext<View> = Context<CardTraits & { _view: View & { warning?: string } }>;

type Verdict = { tone: string; headline: Spans; sentences: Spans[]; right: number | null; picked: number | null };
interface QuestionView {
  key: string;
  question: Spans;
  code: string;
  choices: Spans[] | null;
  unit: string;
  hasReveal: boolean;
  verdict: Verdict | null;
}

interface FeedbackView {
  title: string;
  tone: string;
  headline: Spans;
  facts: [string, Spans][];
  advice: Spans | null;
  hints: Spans[];
  hintCount: number;
  solutionOffered: boolean;
  solution: string;
  solvedEarlier: boolean;
  solvedCode: string;
  earlierCode: string;
  otherCode: string[];
  wasReset: boolean;
}

type Task = { kind: string; title: string; done: boolean; words: string; next?: boolean };
type Lesson = { title: string; summary: string; minutes: number; tasks: Task[]; isExtra: boolean };
type CourseView = { lessons: Lesson[]; saved: boolean; notice: string };
