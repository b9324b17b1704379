/** The entry point: starts each part of the shell. */

import { startKeys } from "./commands.js";
import { dropEmptyComments } from "./comments.js";
import { connectToDaemon } from "./daemon.js";
import { startFrame } from "./frame.js";
import { receiveFromFrame } from "./frame-events.js";
import { startOutbox } from "./outbox.js";
import { startSaving } from "./saved.js";
import { startAttention } from "./views/attention.js";
import { startBanners } from "./views/banners.js";
import { startCommentBox } from "./views/comment-box.js";
import { startFooter } from "./views/footer.js";
import { startHeader } from "./views/header.js";
import { startOutline } from "./views/outline.js";
import { startQueue } from "./views/queue.js";
import { startStatus } from "./views/status.js";
import { startTimeline } from "./views/timeline.js";
import { startToolbar } from "./views/toolbar.js";

startSaving();
dropEmptyComments();
connectToDaemon();
startOutbox();
startHeader();
startFrame(receiveFromFrame);
startToolbar();
startOutline();
startBanners();
startCommentBox();
startStatus();
startTimeline();
startQueue();
startFooter();
startAttention();
startKeys();
