/** Azure DevOps knows the task by this. It must never change. */
export const TASK_ID = '93e36cf2-c67a-4654-9406-2f826cc28c48';
