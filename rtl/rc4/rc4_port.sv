// Joins an RC4 datapath to the shell's beats. A key goes into the K-box, and its last beat is
// answered when the datapath has scheduled it. Data is cut into steps of StepBytes, one every
// StepCycles, and meets the key stream that the datapath gives Lag cycles after each step.
module rc4_port #(
    parameter int StepBytes  = 1,
    parameter int StepCycles = 1,
    parameter int Lag        = 1,
    parameter int KeyReads   = 1
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic        active_i,
    input  logic        abort_i,
    input  logic [ 4:0] opcode_i,
    input  logic [31:0] param_i,
    input  logic        req_valid_i,
    output logic        req_ready_o,
    input  logic [31:0] req_data_i,
    input  logic [ 4:0] req_bytes_i,
    input  logic        req_first_i,
    input  logic        req_last_i,
    output logic        rsp_valid_o,
    output logic [31:0] rsp_data_o,
    output logic        rsp_refused_o,

    output logic                   fill_o,        // the key is complete
    output logic                   scheduling_o,  // from the next clock until scheduled_i
    input  logic                   scheduled_i,
    input  logic                   key_used_i,
    output logic [ 8*KeyReads-1:0] key_o,         // zero outside the key schedule
    output logic [  StepBytes-1:0] wanted_o,      // a step, with a bit for each byte that it has
    input  logic [8*StepBytes-1:0] stream_i
);
  localparam int BeatCycles = 4 / StepBytes * StepCycles;
  localparam int Latency = BeatCycles - StepCycles + Lag;
  // The ages at which a beat's steps begin, as a mask.
  localparam int Steps = (2 ** BeatCycles - 1) / (2 ** StepCycles - 1);

  logic unused;
  assign unused = ^{active_i, param_i, req_bytes_i[4:3]};

  logic is_key, take_key, take_data, key_answer_q, bad_length, step, load;
  logic [Latency:1] age_q;  // bit n: a beat was accepted n clocks ago
  logic [Latency:0] age;
  logic [3:0] left, left_q;  // a bit for each byte that awaits its step
  logic [31:0] beat, data_q;
  logic [8*KeyReads-1:0] key;

  assign is_key = opcode_i == cvp_regs::OpcodeKey;
  assign req_ready_o = !scheduling_o && age_q[BeatCycles-1:1] == '0;
  assign take_key = req_valid_i && req_ready_o && is_key;
  assign take_data = req_valid_i && req_ready_o && !is_key;
  assign fill_o = take_key && req_last_i;
  assign key_o = scheduling_o ? key : '0;

  assign age = {age_q, take_data};
  assign step = (32'(age) & Steps) != 0;
  assign left = take_data ? ~(4'hf << req_bytes_i[2:0]) : left_q;
  assign wanted_o = step ? left[StepBytes-1:0] : '0;

  assign rsp_valid_o = key_answer_q || age_q[Latency];
  assign rsp_data_o = {data_q[8*StepBytes-1:0] ^ stream_i, data_q[31:8*StepBytes]};
  assign rsp_refused_o = is_key && bad_length;

  rc4_key_store #(
      .Reads(KeyReads)
  ) u_key (
      .clk_i,
      .write_i(take_key),
      .first_i(req_first_i),
      .word_i(req_data_i),
      .bytes_i(req_bytes_i[2:0]),
      .bad_length_o(bad_length),
      .advance_i(key_used_i),
      .key_o(key)
  );

  // In a deep pipeline a beat arrives before the one ahead is answered, and must wait its turn.
  if (Lag > StepCycles) begin : g_waiting
    always_ff @(posedge clk_i) if (take_data) beat <= req_data_i;
    assign load = age_q[Lag-1];
  end else begin : g_direct
    assign beat = req_data_i;
    assign load = take_data;
  end

  always_ff @(posedge clk_i) begin
    if (step) left_q <= left >> StepBytes;
    if (load) data_q <= beat;
    else if ((32'(age) & Steps << Lag) != 0) data_q <= rsp_data_o;

    if (!rst_ni || abort_i) begin
      scheduling_o <= 1'b0;
      key_answer_q <= 1'b0;
      age_q <= '0;
    end else begin
      scheduling_o <= fill_o || scheduling_o && !scheduled_i;
      key_answer_q <= scheduled_i || take_key && !req_last_i;
      age_q <= age[Latency-1:0];
    end
  end
endmodule
