import { wordsOf } from '../../shell/words-of.ts';

/**
 * What recorded clients send, beside the ids and labels of `attribute-kinds.ts`. These go into fingerprints, so add a name
 * only if it alone tells two metric series apart.
 */
export const OWN_ATTRIBUTES: ReadonlySet<string> = wordsOf(`
  additional_context_chars agent.source agent_path_count artifacts_deleted attempt cache_creation_1h_tokens
  cache_creation_5m_tokens cache_creation_tokens cache_outcome cache_read_tokens cache_ttl command_path_count
  command_source context_window_size cost_usd cost_usd_micros duration_ms effort enabled_via error_count
  event.sequence files_past_cutoff files_retained_fresh first_content_ms gen_ai.operation.name gen_ai.output.type
  gen_ai.provider.name gen_ai.request.max_tokens gen_ai.request.reasoning.level gen_ai.request.stream
  gen_ai.response.finish_reasons gen_ai.response.time_to_first_chunk gen_ai.system gen_ai.tool.type
  gen_ai.usage.cache_read.input_tokens gen_ai.usage.cache_write.input_tokens gen_ai.usage.input_tokens
  gen_ai.usage.output_tokens has_hooks has_mcp history_entries_pruned hook_source hook_type host_owned_mcp
  initial_user_message_chars input_tokens interaction.duration_ms interaction.sequence is_async is_built_in is_plugin
  managed_only managed_settings.helper.applied managed_settings.helper.state managed_settings.source_behavior
  managed_settings.sources managed_settings.trigger mcp_server_scope model_swapped num_blocking num_cancelled
  num_hooks num_non_blocking_error num_outputs_persisted num_success output_tokens period_days plugin.scope
  plugin_id_hash prompt_length queued_sends response_length result safe_mode server_scope session_files_deleted
  skill_path_count speed start_type status stdout_chars stop_reason success system_message_chars
  tool_input_size_bytes tool_result_size_bytes tool_source total_duration_ms total_tokens total_tool_uses
  transcripts_deleted transcripts_exempted_desktop transport_type ttft_ms type used_default user_prompt_length`);
