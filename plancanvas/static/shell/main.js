/** The entry point: starts each part of the shell, and hands it the others that it needs. */

import { startCommands } from "./commands.js";
import { dropEmptyComments } from "./comments.js";
import { startDaemon } from "./daemon.js";
import { startFrame } from "./frame.js";
import { startFrameEvents } from "./frame-events.js";
import { startLinks } from "./links.js";
import { startOutbox } from "./model/outbox.js";
import { startNavigation } from "./navigation.js";
import { saved, startSaving } from "./saved.js";
import { postBatch } from "./session.js";
import { startStepping } from "./stepping.js";
import { store } from "./store.js";
import { startUpgrading } from "./upgrading.js";
import { startApprovalDialog } from "./views/approval-dialog.js";
import { startAttention } from "./views/attention.js";
import { startBanners } from "./views/banners.js";
import { startCommentBox } from "./views/comment-box.js";
import { startDocuments } from "./views/documents.js";
import { startFooter } from "./views/footer.js";
import { startHeader } from "./views/header.js";
import { startOutline } from "./views/outline.js";
import { startQueue } from "./views/queue.js";
import { startRoundSummary } from "./views/round-summary.js";
import { startSettings } from "./views/settings.js";
import { startStatus } from "./views/status.js";
import { startTimeline } from "./views/timeline.js";
import { startToolbar } from "./views/toolbar.js";

startSaving();
dropEmptyComments();
const daemon = startDaemon();
startOutbox(store, saved, postBatch);
startUpgrading();

startNavigation();
const frame = startFrame();
const commentBox = startCommentBox(frame);
const timeline = startTimeline(daemon);
const stepping = startStepping(frame, daemon);
const runCommand = startCommands(frame, timeline, stepping);
startFrameEvents({ frame, commentBox, timeline, runCommand });
startLinks(frame);

startHeader();
startSettings(runCommand);
startToolbar(runCommand, daemon);
startDocuments(stepping);
startOutline();
startBanners(frame);
startStatus();
startQueue(commentBox);
startRoundSummary(timeline);
startFooter(startApprovalDialog(stepping));
startAttention();
