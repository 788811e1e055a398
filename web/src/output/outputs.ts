/** Keeps the output panes and the diagnostics in step with the project, at every keystroke. */

import { coalesce } from "../coalesce";
import { type Compiled, hasErrors, type Message, plainError, type Request, type SourceLine } from "../compiler/answers";
import { compiler } from "../compiler/client";
import { requestOf } from "../compiler/request";
import { byId, type Choices, messageOf } from "../dom";
import type { PointedAtSource } from "../editor/editor";
import type { Workspace } from "../project/workspace";
import { compileToPtx, serverInfo } from "../server";
import { HeadStart } from "./head-start";
import { OutputPane, parseChoice } from "./pane";

/** PTX comes from a server that others share, so it waits for a pause in the typing. */
const PTX_PAUSE_MS = 200;

export interface OutputListener {
  /** `entryPoints` is missing if the compiler could not say. */
  compiled(messages: Message[], entryPoints?: Compiled["entryPoints"]): void;
  pointed: PointedAtSource;
}

/** WGSL has no `printf`, but a WebGPU run does. For a program that prints, this gives the code of that run. */
async function withPrinting(compiled: Compiled, request: Request): Promise<Compiled> {
  const refusal = compiled.diagnostics.find(({ code, message }) => code === "E90001" && message.includes("`printf`"));
  if (!refusal) return compiled;
  const { launch, sourceMap, diagnostics } = await compiler.call("prepareWebGpu", request);
  if (!launch) return compiled;
  const message = "WGSL has no `printf`, so this is the code of a WebGPU run, where each call writes to a buffer";
  const warning: Message = {
    ...refusal,
    severity: "warning",
    code: null,
    message,
    help: null,
    rendered: `warning: ${message}\n`,
  };
  return { ...compiled, code: launch.code, sourceMap, diagnostics: [...diagnostics, warning] };
}

export class Outputs {
  readonly headStart = new HeadStart();
  private readonly panes: OutputPane[] = [];
  private readonly refresh = coalesce(() => this.compile());
  private targets: Choices<string> = [];
  private chosen: string[] = [];
  private ptxJobs = new AbortController();

  constructor(
    private readonly workspace: Workspace,
    private readonly listener: OutputListener,
  ) {
    workspace.onChange(({ project, opened, touches }) => {
      const moved = opened || project.view.outputs !== this.chosen;
      if (moved) this.arrange(opened);
      if (moved || touches("files", "flags", "entry")) this.refresh();
    });
  }

  /** What the first pane shows. */
  get first(): OutputPane | undefined {
    return this.panes[0];
  }

  light(source: SourceLine | undefined, reveal: boolean): void {
    for (const pane of this.panes) pane.light(source, reveal);
  }

  private arrange(all: boolean): void {
    const before = this.chosen;
    this.chosen = this.workspace.project.view.outputs;
    for (const pane of this.panes.splice(this.chosen.length)) {
      pane.code.destroy();
      pane.element.remove();
    }
    this.chosen.forEach((choice, index) => {
      const pane = (this.panes[index] ??= this.addPane(index));
      if (all || choice !== before[index]) pane.setChoice(parseChoice(choice), this.targets);
    });
  }

  private addPane(index: number): OutputPane {
    const show = (outputs: string[]): void => this.workspace.show({ outputs });
    const pane = new OutputPane(index > 0, {
      choose: (choice) => show(this.chosen.with(index, choice)),
      toggleSplit: () =>
        show(index > 0 ? this.chosen.slice(0, 1) : [...this.chosen, this.chosen[0] === "hlsl" ? "glsl" : "hlsl"]),
      pointed: this.listener.pointed,
    });
    byId("outputs").append(pane.element);
    return pane;
  }

  private async compile(): Promise<void> {
    this.ptxJobs.abort();
    this.ptxJobs = new AbortController();
    const messages = new Map<string, Message>();
    const report = (more: Message[], entryPoints?: Compiled["entryPoints"]): void => {
      for (const message of more) messages.set(message.rendered, message);
      this.listener.compiled([...messages.values()], entryPoints);
    };
    try {
      if (this.targets.length === 0) await this.learnTargets();
      const answers: Compiled[] = [];
      for (const pane of this.panes) answers.push(await this.compileFor(pane, report));
      report(
        answers.flatMap((answer) => answer.diagnostics),
        answers[0]?.entryPoints,
      );
    } catch (error) {
      for (const pane of this.panes) pane.show(undefined);
      report([plainError(messageOf(error))]);
    }
  }

  private async learnTargets(): Promise<void> {
    const { targets } = await compiler.call("about");
    const names: Record<string, string> = { cpp: "C++", metal: "Metal", "spirv-asm": "SPIR-V" };
    this.targets = targets
      .filter((target) => target !== "spirv")
      .map((target) => [target, names[target] ?? target.toUpperCase()]);
    this.arrange(true);
  }

  private async compileFor(pane: OutputPane, report: (messages: Message[]) => void): Promise<Compiled> {
    const { choice } = pane;
    const { target, form } = choice;
    const known = this.targets.some(([name]) => name === target);
    const request = await requestOf(this.workspace.project, known ? target : undefined);
    let compiled = await this.headStart.compile({
      ...request,
      reflection: form === "reflection",
      ir: form === "ir",
    });
    if (target === "wgsl" && form === "code") compiled = await withPrinting(compiled, request);
    if (pane.choice !== choice) return compiled;
    if (!known) pane.explain(`slangpad has no ${target.toUpperCase()} target. Choose another above.`);
    else if (target !== "ptx" || form !== "code" || hasErrors(compiled.diagnostics)) pane.show(compiled);
    else void this.showPtx(pane, request, report);
    return compiled;
  }

  private async showPtx(pane: OutputPane, request: Request, report: (messages: Message[]) => void): Promise<void> {
    const { signal } = this.ptxJobs;
    pane.setStale(true);
    try {
      const [info] = await Promise.all([serverInfo, new Promise((resolve) => setTimeout(resolve, PTX_PAUSE_MS))]);
      if (!info) throw new Error("PTX comes from NVRTC, which needs a server. This page is served as static files.");
      if (!info.nvrtc) throw new Error(`PTX comes from NVRTC, which this server lacks: ${info.nvrtcProblem}`);
      const answer = await compileToPtx(request, signal);
      signal.throwIfAborted();
      pane.show(answer);
      report(answer.diagnostics);
    } catch (error) {
      if (!signal.aborted) pane.explain(messageOf(error));
    }
  }
}
